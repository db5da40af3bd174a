source_filename = "transpose.cl"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"
@transpose.tile = internal addrspace(3) global [32 x [33 x float]] undef, align 4
define protected amdgpu_kernel void @transpose(ptr addrspace(1) noundef align 4 %source, ptr addrspace(1) noundef align 4 %result, i32 noundef %width) #0 {
entry:
  %source.addr = alloca ptr addrspace(1), align 8, addrspace(5)
  %result.addr = alloca ptr addrspace(1), align 8, addrspace(5)
  %width.addr = alloca i32, align 4, addrspace(5)
  store ptr addrspace(1) %source, ptr addrspace(5) %source.addr, align 8
  store ptr addrspace(1) %result, ptr addrspace(5) %result.addr, align 8
  store i32 %width, ptr addrspace(5) %width.addr, align 4
  %0 = load ptr addrspace(1), ptr addrspace(5) %source.addr, align 8
  %1 = load ptr addrspace(1), ptr addrspace(5) %result.addr, align 8
  %2 = load i32, ptr addrspace(5) %width.addr, align 4
  call void @__clang_ocl_kern_imp_transpose(ptr addrspace(1) noundef align 4 %0, ptr addrspace(1) noundef align 4 %1, i32 noundef %2) #4
  ret void
}
define protected void @__clang_ocl_kern_imp_transpose(ptr addrspace(1) noundef align 4 %source, ptr addrspace(1) noundef align 4 %result, i32 noundef %width) #1 {
entry:
  %source.addr = alloca ptr addrspace(1), align 8, addrspace(5)
  %result.addr = alloca ptr addrspace(1), align 8, addrspace(5)
  %width.addr = alloca i32, align 4, addrspace(5)
  %x = alloca i32, align 4, addrspace(5)
  %y = alloca i32, align 4, addrspace(5)
  %left = alloca i32, align 4, addrspace(5)
  %top = alloca i32, align 4, addrspace(5)
  %row = alloca i32, align 4, addrspace(5)
  %row19 = alloca i32, align 4, addrspace(5)
  store ptr addrspace(1) %source, ptr addrspace(5) %source.addr, align 8
  store ptr addrspace(1) %result, ptr addrspace(5) %result.addr, align 8
  store i32 %width, ptr addrspace(5) %width.addr, align 4
  %call = call i64 @_Z12get_local_idj(i32 noundef 0) #5
  %conv = trunc i64 %call to i32
  store i32 %conv, ptr addrspace(5) %x, align 4
  %call1 = call i64 @_Z12get_local_idj(i32 noundef 1) #5
  %conv2 = trunc i64 %call1 to i32
  store i32 %conv2, ptr addrspace(5) %y, align 4
  %call3 = call i64 @_Z12get_group_idj(i32 noundef 0) #5
  %mul = mul i64 %call3, 32
  %conv4 = trunc i64 %mul to i32
  store i32 %conv4, ptr addrspace(5) %left, align 4
  %call5 = call i64 @_Z12get_group_idj(i32 noundef 1) #5
  %mul6 = mul i64 %call5, 32
  %conv7 = trunc i64 %mul6 to i32
  store i32 %conv7, ptr addrspace(5) %top, align 4
  store i32 0, ptr addrspace(5) %row, align 4
  br label %for.cond
for.cond:                                         ; preds = %for.inc, %entry
  %0 = load i32, ptr addrspace(5) %row, align 4
  %cmp = icmp slt i32 %0, 32
  br i1 %cmp, label %for.body, label %for.end
for.body:                                         ; preds = %for.cond
  %1 = load ptr addrspace(1), ptr addrspace(5) %source.addr, align 8
  %2 = load i32, ptr addrspace(5) %top, align 4
  %3 = load i32, ptr addrspace(5) %y, align 4
  %add = add nsw i32 %2, %3
  %4 = load i32, ptr addrspace(5) %row, align 4
  %add9 = add nsw i32 %add, %4
  %5 = load i32, ptr addrspace(5) %width.addr, align 4
  %mul10 = mul nsw i32 %add9, %5
  %6 = load i32, ptr addrspace(5) %left, align 4
  %add11 = add nsw i32 %mul10, %6
  %7 = load i32, ptr addrspace(5) %x, align 4
  %add12 = add nsw i32 %add11, %7
  %idxprom = sext i32 %add12 to i64
  %arrayidx = getelementptr inbounds float, ptr addrspace(1) %1, i64 %idxprom
  %8 = load float, ptr addrspace(1) %arrayidx, align 4
  %9 = load i32, ptr addrspace(5) %y, align 4
  %10 = load i32, ptr addrspace(5) %row, align 4
  %add13 = add nsw i32 %9, %10
  %idxprom14 = sext i32 %add13 to i64
  %arrayidx15 = getelementptr inbounds [32 x [33 x float]], ptr addrspace(3) @transpose.tile, i64 0, i64 %idxprom14
  %11 = load i32, ptr addrspace(5) %x, align 4
  %idxprom16 = sext i32 %11 to i64
  %arrayidx17 = getelementptr inbounds [33 x float], ptr addrspace(3) %arrayidx15, i64 0, i64 %idxprom16
  store float %8, ptr addrspace(3) %arrayidx17, align 4
  br label %for.inc
for.inc:                                          ; preds = %for.body
  %12 = load i32, ptr addrspace(5) %row, align 4
  %add18 = add nsw i32 %12, 8
  store i32 %add18, ptr addrspace(5) %row, align 4
  br label %for.cond
for.end:                                          ; preds = %for.cond
  call void @_Z7barrierj(i32 noundef 1) #4
  store i32 0, ptr addrspace(5) %row19, align 4
  br label %for.cond20
for.cond20:                                       ; preds = %for.inc36, %for.end
  %13 = load i32, ptr addrspace(5) %row19, align 4
  %cmp21 = icmp slt i32 %13, 32
  br i1 %cmp21, label %for.body23, label %for.end38
for.body23:                                       ; preds = %for.cond20
  %14 = load i32, ptr addrspace(5) %x, align 4
  %idxprom24 = sext i32 %14 to i64
  %arrayidx25 = getelementptr inbounds [32 x [33 x float]], ptr addrspace(3) @transpose.tile, i64 0, i64 %idxprom24
  %15 = load i32, ptr addrspace(5) %y, align 4
  %16 = load i32, ptr addrspace(5) %row19, align 4
  %add26 = add nsw i32 %15, %16
  %idxprom27 = sext i32 %add26 to i64
  %arrayidx28 = getelementptr inbounds [33 x float], ptr addrspace(3) %arrayidx25, i64 0, i64 %idxprom27
  %17 = load float, ptr addrspace(3) %arrayidx28, align 4
  %18 = load ptr addrspace(1), ptr addrspace(5) %result.addr, align 8
  %19 = load i32, ptr addrspace(5) %left, align 4
  %20 = load i32, ptr addrspace(5) %y, align 4
  %add29 = add nsw i32 %19, %20
  %21 = load i32, ptr addrspace(5) %row19, align 4
  %add30 = add nsw i32 %add29, %21
  %22 = load i32, ptr addrspace(5) %width.addr, align 4
  %mul31 = mul nsw i32 %add30, %22
  %23 = load i32, ptr addrspace(5) %top, align 4
  %add32 = add nsw i32 %mul31, %23
  %24 = load i32, ptr addrspace(5) %x, align 4
  %add33 = add nsw i32 %add32, %24
  %idxprom34 = sext i32 %add33 to i64
  %arrayidx35 = getelementptr inbounds float, ptr addrspace(1) %18, i64 %idxprom34
  store float %17, ptr addrspace(1) %arrayidx35, align 4
  br label %for.inc36
for.inc36:                                        ; preds = %for.body23
  %25 = load i32, ptr addrspace(5) %row19, align 4
  %add37 = add nsw i32 %25, 8
  store i32 %add37, ptr addrspace(5) %row19, align 4
  br label %for.cond20
for.end38:                                        ; preds = %for.cond20
  ret void
}
declare hidden i64 @_Z12get_local_idj(i32 noundef) #2
declare hidden i64 @_Z12get_group_idj(i32 noundef) #2
declare hidden void @_Z7barrierj(i32 noundef) #3
attributes #0 = { convergent noinline norecurse nounwind optnone "amdgpu-flat-work-group-size"="1,256" "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" "uniform-work-group-size"="true" }
attributes #1 = { convergent noinline norecurse nounwind optnone "amdgpu-flat-work-group-size"="1,256" "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" }
attributes #2 = { convergent nounwind willreturn memory(none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" }
attributes #3 = { convergent nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" }
attributes #4 = { convergent nounwind }
attributes #5 = { convergent nounwind willreturn memory(none) }
!llvm.module.flags = !{!0, !1, !2, !3}
!opencl.ocl.version = !{!4}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 600}
!1 = !{i32 1, !"wchar_size", i32 4}
!2 = !{i32 8, !"PIC Level", i32 2}
!3 = !{i32 7, !"frame-pointer", i32 2}
!4 = !{i32 1, i32 2}
