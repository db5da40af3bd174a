source_filename = "histogram.cl"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"
%struct.Place = type { i32, i32 }
@histogram.bins = internal addrspace(3) global [320 x i32] undef, align 4
define protected amdgpu_kernel void @histogram(ptr addrspace(1) noundef align 4 %pixels, ptr addrspace(1) noundef align 4 %counts) #0 {
entry:
  %pixels.addr = alloca ptr addrspace(1), align 8, addrspace(5)
  %counts.addr = alloca ptr addrspace(1), align 8, addrspace(5)
  store ptr addrspace(1) %pixels, ptr addrspace(5) %pixels.addr, align 8
  store ptr addrspace(1) %counts, ptr addrspace(5) %counts.addr, align 8
  %0 = load ptr addrspace(1), ptr addrspace(5) %pixels.addr, align 8
  %1 = load ptr addrspace(1), ptr addrspace(5) %counts.addr, align 8
  call void @__clang_ocl_kern_imp_histogram(ptr addrspace(1) noundef align 4 %0, ptr addrspace(1) noundef align 4 %1) #5
  ret void
}
define protected void @__clang_ocl_kern_imp_histogram(ptr addrspace(1) noundef align 4 %pixels, ptr addrspace(1) noundef align 4 %counts) #1 {
entry:
  %pixels.addr = alloca ptr addrspace(1), align 8, addrspace(5)
  %counts.addr = alloca ptr addrspace(1), align 8, addrspace(5)
  %own = alloca i32, align 4, addrspace(5)
  %part = alloca i32, align 4, addrspace(5)
  %place = alloca %struct.Place, align 4, addrspace(5)
  %part14 = alloca i32, align 4, addrspace(5)
  store ptr addrspace(1) %pixels, ptr addrspace(5) %pixels.addr, align 8
  store ptr addrspace(1) %counts, ptr addrspace(5) %counts.addr, align 8
  %call = call i64 @_Z12get_local_idj(i32 noundef 0) #6
  %conv = trunc i64 %call to i32
  store i32 %conv, ptr addrspace(5) %own, align 4
  store i32 0, ptr addrspace(5) %part, align 4
  br label %for.cond
for.cond:                                         ; preds = %for.inc, %entry
  %0 = load i32, ptr addrspace(5) %part, align 4
  %cmp = icmp ult i32 %0, 5
  br i1 %cmp, label %for.body, label %for.end
for.body:                                         ; preds = %for.cond
  %1 = load i32, ptr addrspace(5) %part, align 4
  %mul = mul i32 %1, 64
  %2 = load i32, ptr addrspace(5) %own, align 4
  %add = add i32 %mul, %2
  %idxprom = zext i32 %add to i64
  %arrayidx = getelementptr inbounds nuw [320 x i32], ptr addrspace(3) @histogram.bins, i64 0, i64 %idxprom
  store i32 0, ptr addrspace(3) %arrayidx, align 4
  br label %for.inc
for.inc:                                          ; preds = %for.body
  %3 = load i32, ptr addrspace(5) %part, align 4
  %inc = add i32 %3, 1
  store i32 %inc, ptr addrspace(5) %part, align 4
  br label %for.cond
for.end:                                          ; preds = %for.cond
  call void @_Z7barrierj(i32 noundef 1) #5
  %row = getelementptr inbounds nuw %struct.Place, ptr addrspace(5) %place, i32 0, i32 0
  store i32 0, ptr addrspace(5) %row, align 4
  %column = getelementptr inbounds nuw %struct.Place, ptr addrspace(5) %place, i32 0, i32 1
  %call2 = call i64 @_Z13get_global_idj(i32 noundef 0) #6
  %conv3 = trunc i64 %call2 to i32
  store i32 %conv3, ptr addrspace(5) %column, align 4
  br label %do.body
do.body:                                          ; preds = %do.cond, %for.end
  %4 = load ptr addrspace(1), ptr addrspace(5) %pixels.addr, align 8
  %5 = load [2 x i32], ptr addrspace(5) %place, align 4
  %call4 = call i32 @green_at([2 x i32] %5) #5
  %idxprom5 = zext i32 %call4 to i64
  %arrayidx6 = getelementptr inbounds nuw i32, ptr addrspace(1) %4, i64 %idxprom5
  %6 = load i32, ptr addrspace(1) %arrayidx6, align 4
  %rem = urem i32 %6, 320
  %idxprom7 = zext i32 %rem to i64
  %arrayidx8 = getelementptr inbounds nuw [320 x i32], ptr addrspace(3) @histogram.bins, i64 0, i64 %idxprom7
  %call9 = call i32 @_Z10atomic_addPU3AS3Vjj(ptr addrspace(3) noundef %arrayidx8, i32 noundef 1) #5
  br label %do.cond
do.cond:                                          ; preds = %do.body
  %row10 = getelementptr inbounds nuw %struct.Place, ptr addrspace(5) %place, i32 0, i32 0
  %7 = load i32, ptr addrspace(5) %row10, align 4
  %inc11 = add i32 %7, 1
  store i32 %inc11, ptr addrspace(5) %row10, align 4
  %cmp12 = icmp ult i32 %inc11, 10
  br i1 %cmp12, label %do.body, label %do.end
do.end:                                           ; preds = %do.cond
  call void @_Z7barrierj(i32 noundef 1) #5
  store i32 0, ptr addrspace(5) %part14, align 4
  br label %for.cond15
for.cond15:                                       ; preds = %for.inc28, %do.end
  %8 = load i32, ptr addrspace(5) %part14, align 4
  %cmp16 = icmp ult i32 %8, 5
  br i1 %cmp16, label %for.body18, label %for.end30
for.body18:                                       ; preds = %for.cond15
  %9 = load ptr addrspace(1), ptr addrspace(5) %counts.addr, align 8
  %10 = load i32, ptr addrspace(5) %own, align 4
  %mul19 = mul i32 %10, 5
  %11 = load i32, ptr addrspace(5) %part14, align 4
  %add20 = add i32 %mul19, %11
  %idxprom21 = zext i32 %add20 to i64
  %arrayidx22 = getelementptr inbounds nuw i32, ptr addrspace(1) %9, i64 %idxprom21
  %12 = load i32, ptr addrspace(5) %own, align 4
  %mul23 = mul i32 %12, 5
  %13 = load i32, ptr addrspace(5) %part14, align 4
  %add24 = add i32 %mul23, %13
  %idxprom25 = zext i32 %add24 to i64
  %arrayidx26 = getelementptr inbounds nuw [320 x i32], ptr addrspace(3) @histogram.bins, i64 0, i64 %idxprom25
  %14 = load i32, ptr addrspace(3) %arrayidx26, align 4
  %call27 = call i32 @_Z10atomic_addPU3AS1Vjj(ptr addrspace(1) noundef %arrayidx22, i32 noundef %14) #5
  br label %for.inc28
for.inc28:                                        ; preds = %for.body18
  %15 = load i32, ptr addrspace(5) %part14, align 4
  %inc29 = add i32 %15, 1
  store i32 %inc29, ptr addrspace(5) %part14, align 4
  br label %for.cond15
for.end30:                                        ; preds = %for.cond15
  ret void
}
declare hidden i64 @_Z12get_local_idj(i32 noundef) #2
declare hidden void @_Z7barrierj(i32 noundef) #3
declare hidden i64 @_Z13get_global_idj(i32 noundef) #2
declare hidden i32 @_Z10atomic_addPU3AS3Vjj(ptr addrspace(3) noundef, i32 noundef) #3
define internal i32 @green_at([2 x i32] %place.coerce) #4 {
entry:
  %place = alloca %struct.Place, align 4, addrspace(5)
  store [2 x i32] %place.coerce, ptr addrspace(5) %place, align 4
  %row = getelementptr inbounds nuw %struct.Place, ptr addrspace(5) %place, i32 0, i32 0
  %0 = load i32, ptr addrspace(5) %row, align 4
  %mul = mul i32 %0, 4096
  %column = getelementptr inbounds nuw %struct.Place, ptr addrspace(5) %place, i32 0, i32 1
  %1 = load i32, ptr addrspace(5) %column, align 4
  %add = add i32 %mul, %1
  %mul1 = mul i32 %add, 3
  %add2 = add i32 %mul1, 1
  ret i32 %add2
}
declare hidden i32 @_Z10atomic_addPU3AS1Vjj(ptr addrspace(1) noundef, i32 noundef) #3
attributes #0 = { convergent noinline norecurse nounwind optnone "amdgpu-flat-work-group-size"="1,256" "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" "uniform-work-group-size"="true" }
attributes #1 = { convergent noinline norecurse nounwind optnone "amdgpu-flat-work-group-size"="1,256" "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" }
attributes #2 = { convergent nounwind willreturn memory(none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" }
attributes #3 = { convergent nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" }
attributes #4 = { convergent noinline norecurse nounwind optnone "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" }
attributes #5 = { convergent nounwind }
attributes #6 = { convergent nounwind willreturn memory(none) }
!llvm.module.flags = !{!0, !1, !2, !3}
!opencl.ocl.version = !{!4}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 600}
!1 = !{i32 1, !"wchar_size", i32 4}
!2 = !{i32 8, !"PIC Level", i32 2}
!3 = !{i32 7, !"frame-pointer", i32 2}
!4 = !{i32 1, i32 2}
