source_filename = "reduce.cl"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"
@reduce.partial = internal addrspace(3) global [256 x float] undef, align 4
define protected amdgpu_kernel void @reduce(ptr addrspace(1) noundef align 4 %terms, ptr addrspace(1) noundef align 4 %totals) #0 {
entry:
  %terms.addr = alloca ptr addrspace(1), align 8, addrspace(5)
  %totals.addr = alloca ptr addrspace(1), align 8, addrspace(5)
  store ptr addrspace(1) %terms, ptr addrspace(5) %terms.addr, align 8
  store ptr addrspace(1) %totals, ptr addrspace(5) %totals.addr, align 8
  %0 = load ptr addrspace(1), ptr addrspace(5) %terms.addr, align 8
  %1 = load ptr addrspace(1), ptr addrspace(5) %totals.addr, align 8
  call void @__clang_ocl_kern_imp_reduce(ptr addrspace(1) noundef align 4 %0, ptr addrspace(1) noundef align 4 %1) #5
  ret void
}
define protected void @__clang_ocl_kern_imp_reduce(ptr addrspace(1) noundef align 4 %terms, ptr addrspace(1) noundef align 4 %totals) #1 {
entry:
  %terms.addr = alloca ptr addrspace(1), align 8, addrspace(5)
  %totals.addr = alloca ptr addrspace(1), align 8, addrspace(5)
  %own = alloca i32, align 4, addrspace(5)
  %sum = alloca float, align 4, addrspace(5)
  %k = alloca i32, align 4, addrspace(5)
  %reach = alloca i32, align 4, addrspace(5)
  store ptr addrspace(1) %terms, ptr addrspace(5) %terms.addr, align 8
  store ptr addrspace(1) %totals, ptr addrspace(5) %totals.addr, align 8
  %call = call i64 @_Z12get_local_idj(i32 noundef 0) #6
  %conv = trunc i64 %call to i32
  store i32 %conv, ptr addrspace(5) %own, align 4
  store float 0.000000e+00, ptr addrspace(5) %sum, align 4
  store i32 0, ptr addrspace(5) %k, align 4
  br label %for.cond
for.cond:                                         ; preds = %for.inc, %entry
  %0 = load i32, ptr addrspace(5) %k, align 4
  %cmp = icmp ult i32 %0, 6
  br i1 %cmp, label %for.body, label %for.end
for.body:                                         ; preds = %for.cond
  %1 = load ptr addrspace(1), ptr addrspace(5) %terms.addr, align 8
  %call2 = call i64 @_Z13get_global_idj(i32 noundef 0) #6
  %mul = mul i64 %call2, 6
  %2 = load i32, ptr addrspace(5) %k, align 4
  %conv3 = zext i32 %2 to i64
  %add = add i64 %mul, %conv3
  %arrayidx = getelementptr inbounds nuw float, ptr addrspace(1) %1, i64 %add
  %3 = load float, ptr addrspace(1) %arrayidx, align 4
  call void @add_to(ptr addrspace(5) noundef %sum, float noundef %3) #5
  br label %for.inc
for.inc:                                          ; preds = %for.body
  %4 = load i32, ptr addrspace(5) %k, align 4
  %inc = add i32 %4, 1
  store i32 %inc, ptr addrspace(5) %k, align 4
  br label %for.cond
for.end:                                          ; preds = %for.cond
  %5 = load float, ptr addrspace(5) %sum, align 4
  %6 = load i32, ptr addrspace(5) %own, align 4
  %idxprom = zext i32 %6 to i64
  %arrayidx4 = getelementptr inbounds nuw [256 x float], ptr addrspace(3) @reduce.partial, i64 0, i64 %idxprom
  store float %5, ptr addrspace(3) %arrayidx4, align 4
  store i32 128, ptr addrspace(5) %reach, align 4
  br label %for.cond5
for.cond5:                                        ; preds = %for.inc17, %for.end
  %7 = load i32, ptr addrspace(5) %reach, align 4
  %cmp6 = icmp ugt i32 %7, 0
  br i1 %cmp6, label %for.body8, label %for.end18
for.body8:                                        ; preds = %for.cond5
  call void @_Z7barrierj(i32 noundef 1) #5
  %8 = load i32, ptr addrspace(5) %own, align 4
  %9 = load i32, ptr addrspace(5) %reach, align 4
  %cmp9 = icmp ult i32 %8, %9
  br i1 %cmp9, label %if.then, label %if.end
if.then:                                          ; preds = %for.body8
  %10 = load i32, ptr addrspace(5) %own, align 4
  %11 = load i32, ptr addrspace(5) %reach, align 4
  %add11 = add i32 %10, %11
  %idxprom12 = zext i32 %add11 to i64
  %arrayidx13 = getelementptr inbounds nuw [256 x float], ptr addrspace(3) @reduce.partial, i64 0, i64 %idxprom12
  %12 = load float, ptr addrspace(3) %arrayidx13, align 4
  %13 = load i32, ptr addrspace(5) %own, align 4
  %idxprom14 = zext i32 %13 to i64
  %arrayidx15 = getelementptr inbounds nuw [256 x float], ptr addrspace(3) @reduce.partial, i64 0, i64 %idxprom14
  %14 = load float, ptr addrspace(3) %arrayidx15, align 4
  %add16 = fadd float %14, %12
  store float %add16, ptr addrspace(3) %arrayidx15, align 4
  br label %if.end
if.end:                                           ; preds = %if.then, %for.body8
  br label %for.inc17
for.inc17:                                        ; preds = %if.end
  %15 = load i32, ptr addrspace(5) %reach, align 4
  %shr = lshr i32 %15, 1
  store i32 %shr, ptr addrspace(5) %reach, align 4
  br label %for.cond5
for.end18:                                        ; preds = %for.cond5
  call void @_Z7barrierj(i32 noundef 1) #5
  %16 = load i32, ptr addrspace(5) %own, align 4
  %cmp19 = icmp eq i32 %16, 255
  br i1 %cmp19, label %if.then21, label %if.end24
if.then21:                                        ; preds = %for.end18
  %17 = load float, ptr addrspace(3) @reduce.partial, align 4
  %18 = load ptr addrspace(1), ptr addrspace(5) %totals.addr, align 8
  %call22 = call i64 @_Z12get_group_idj(i32 noundef 0) #6
  %arrayidx23 = getelementptr inbounds nuw float, ptr addrspace(1) %18, i64 %call22
  store float %17, ptr addrspace(1) %arrayidx23, align 4
  br label %if.end24
if.end24:                                         ; preds = %if.then21, %for.end18
  ret void
}
declare hidden i64 @_Z12get_local_idj(i32 noundef) #2
define internal void @add_to(ptr addrspace(5) noundef %sum, float noundef %term) #3 {
entry:
  %sum.addr = alloca ptr addrspace(5), align 4, addrspace(5)
  %term.addr = alloca float, align 4, addrspace(5)
  store ptr addrspace(5) %sum, ptr addrspace(5) %sum.addr, align 4
  store float %term, ptr addrspace(5) %term.addr, align 4
  %0 = load float, ptr addrspace(5) %term.addr, align 4
  %1 = load ptr addrspace(5), ptr addrspace(5) %sum.addr, align 4
  %2 = load float, ptr addrspace(5) %1, align 4
  %add = fadd float %2, %0
  store float %add, ptr addrspace(5) %1, align 4
  ret void
}
declare hidden i64 @_Z13get_global_idj(i32 noundef) #2
declare hidden void @_Z7barrierj(i32 noundef) #4
declare hidden i64 @_Z12get_group_idj(i32 noundef) #2
attributes #0 = { convergent noinline norecurse nounwind optnone "amdgpu-flat-work-group-size"="1,256" "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" "uniform-work-group-size"="true" }
attributes #1 = { convergent noinline norecurse nounwind optnone "amdgpu-flat-work-group-size"="1,256" "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" }
attributes #2 = { convergent nounwind willreturn memory(none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" }
attributes #3 = { convergent noinline norecurse nounwind optnone "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" }
attributes #4 = { convergent nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" }
attributes #5 = { convergent nounwind }
attributes #6 = { convergent nounwind willreturn memory(none) }
!llvm.module.flags = !{!0, !1, !2, !3}
!opencl.ocl.version = !{!4}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 600}
!1 = !{i32 1, !"wchar_size", i32 4}
!2 = !{i32 8, !"PIC Level", i32 2}
!3 = !{i32 7, !"frame-pointer", i32 2}
!4 = !{i32 1, i32 2}
