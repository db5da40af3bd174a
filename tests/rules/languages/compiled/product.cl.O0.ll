source_filename = "product.cl"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"
@product.rows = internal addrspace(3) global [16 x [16 x float]] undef, align 4
@product.columns = internal addrspace(3) global [16 x [17 x float]] undef, align 4
define protected amdgpu_kernel void @product(ptr addrspace(1) noundef align 4 %first, ptr addrspace(1) noundef align 4 %second, ptr addrspace(1) noundef align 4 %result) #0 {
entry:
  %first.addr = alloca ptr addrspace(1), align 8, addrspace(5)
  %second.addr = alloca ptr addrspace(1), align 8, addrspace(5)
  %result.addr = alloca ptr addrspace(1), align 8, addrspace(5)
  store ptr addrspace(1) %first, ptr addrspace(5) %first.addr, align 8
  store ptr addrspace(1) %second, ptr addrspace(5) %second.addr, align 8
  store ptr addrspace(1) %result, ptr addrspace(5) %result.addr, align 8
  %0 = load ptr addrspace(1), ptr addrspace(5) %first.addr, align 8
  %1 = load ptr addrspace(1), ptr addrspace(5) %second.addr, align 8
  %2 = load ptr addrspace(1), ptr addrspace(5) %result.addr, align 8
  call void @__clang_ocl_kern_imp_product(ptr addrspace(1) noundef align 4 %0, ptr addrspace(1) noundef align 4 %1, ptr addrspace(1) noundef align 4 %2) #6
  ret void
}
define protected void @__clang_ocl_kern_imp_product(ptr addrspace(1) noundef align 4 %first, ptr addrspace(1) noundef align 4 %second, ptr addrspace(1) noundef align 4 %result) #1 {
entry:
  %first.addr = alloca ptr addrspace(1), align 8, addrspace(5)
  %second.addr = alloca ptr addrspace(1), align 8, addrspace(5)
  %result.addr = alloca ptr addrspace(1), align 8, addrspace(5)
  %x = alloca i32, align 4, addrspace(5)
  %y = alloca i32, align 4, addrspace(5)
  %column = alloca i32, align 4, addrspace(5)
  %row = alloca i32, align 4, addrspace(5)
  %sum = alloca float, align 4, addrspace(5)
  %start = alloca i32, align 4, addrspace(5)
  %k = alloca i32, align 4, addrspace(5)
  store ptr addrspace(1) %first, ptr addrspace(5) %first.addr, align 8
  store ptr addrspace(1) %second, ptr addrspace(5) %second.addr, align 8
  store ptr addrspace(1) %result, ptr addrspace(5) %result.addr, align 8
  %call = call i64 @_Z12get_local_idj(i32 noundef 0) #7
  %conv = trunc i64 %call to i32
  store i32 %conv, ptr addrspace(5) %x, align 4
  %call1 = call i64 @_Z12get_local_idj(i32 noundef 1) #7
  %conv2 = trunc i64 %call1 to i32
  store i32 %conv2, ptr addrspace(5) %y, align 4
  %call3 = call i64 @_Z13get_global_idj(i32 noundef 0) #7
  %conv4 = trunc i64 %call3 to i32
  store i32 %conv4, ptr addrspace(5) %column, align 4
  %call5 = call i64 @_Z13get_global_idj(i32 noundef 1) #7
  %conv6 = trunc i64 %call5 to i32
  store i32 %conv6, ptr addrspace(5) %row, align 4
  store float 0.000000e+00, ptr addrspace(5) %sum, align 4
  store i32 0, ptr addrspace(5) %start, align 4
  br label %for.cond
for.cond:                                         ; preds = %for.inc33, %entry
  %0 = load i32, ptr addrspace(5) %start, align 4
  %cmp = icmp slt i32 %0, 192
  br i1 %cmp, label %for.body, label %for.end35
for.body:                                         ; preds = %for.cond
  %1 = load ptr addrspace(1), ptr addrspace(5) %first.addr, align 8
  %2 = load i32, ptr addrspace(5) %row, align 4
  %3 = load i32, ptr addrspace(5) %start, align 4
  %4 = load i32, ptr addrspace(5) %x, align 4
  %add = add nsw i32 %3, %4
  %call8 = call i32 @cell(i32 noundef %2, i32 noundef %add) #6
  %idxprom = sext i32 %call8 to i64
  %arrayidx = getelementptr inbounds float, ptr addrspace(1) %1, i64 %idxprom
  %5 = load float, ptr addrspace(1) %arrayidx, align 4
  %6 = load i32, ptr addrspace(5) %y, align 4
  %idxprom9 = sext i32 %6 to i64
  %arrayidx10 = getelementptr inbounds [16 x [16 x float]], ptr addrspace(3) @product.rows, i64 0, i64 %idxprom9
  %7 = load i32, ptr addrspace(5) %x, align 4
  %idxprom11 = sext i32 %7 to i64
  %arrayidx12 = getelementptr inbounds [16 x float], ptr addrspace(3) %arrayidx10, i64 0, i64 %idxprom11
  store float %5, ptr addrspace(3) %arrayidx12, align 4
  %8 = load ptr addrspace(1), ptr addrspace(5) %second.addr, align 8
  %9 = load i32, ptr addrspace(5) %column, align 4
  %10 = load i32, ptr addrspace(5) %start, align 4
  %11 = load i32, ptr addrspace(5) %y, align 4
  %add13 = add nsw i32 %10, %11
  %call14 = call i32 @cell(i32 noundef %9, i32 noundef %add13) #6
  %idxprom15 = sext i32 %call14 to i64
  %arrayidx16 = getelementptr inbounds float, ptr addrspace(1) %8, i64 %idxprom15
  %12 = load float, ptr addrspace(1) %arrayidx16, align 4
  %13 = load i32, ptr addrspace(5) %x, align 4
  %idxprom17 = sext i32 %13 to i64
  %arrayidx18 = getelementptr inbounds [16 x [17 x float]], ptr addrspace(3) @product.columns, i64 0, i64 %idxprom17
  %14 = load i32, ptr addrspace(5) %y, align 4
  %idxprom19 = sext i32 %14 to i64
  %arrayidx20 = getelementptr inbounds [17 x float], ptr addrspace(3) %arrayidx18, i64 0, i64 %idxprom19
  store float %12, ptr addrspace(3) %arrayidx20, align 4
  call void @_Z7barrierj(i32 noundef 1) #6
  store i32 0, ptr addrspace(5) %k, align 4
  br label %for.cond21
for.cond21:                                       ; preds = %for.inc, %for.body
  %15 = load i32, ptr addrspace(5) %k, align 4
  %cmp22 = icmp slt i32 %15, 16
  br i1 %cmp22, label %for.body24, label %for.end
for.body24:                                       ; preds = %for.cond21
  %16 = load i32, ptr addrspace(5) %y, align 4
  %idxprom25 = sext i32 %16 to i64
  %arrayidx26 = getelementptr inbounds [16 x [16 x float]], ptr addrspace(3) @product.rows, i64 0, i64 %idxprom25
  %17 = load i32, ptr addrspace(5) %k, align 4
  %idxprom27 = sext i32 %17 to i64
  %arrayidx28 = getelementptr inbounds [16 x float], ptr addrspace(3) %arrayidx26, i64 0, i64 %idxprom27
  %18 = load float, ptr addrspace(3) %arrayidx28, align 4
  %19 = load i32, ptr addrspace(5) %x, align 4
  %idxprom29 = sext i32 %19 to i64
  %arrayidx30 = getelementptr inbounds [16 x [17 x float]], ptr addrspace(3) @product.columns, i64 0, i64 %idxprom29
  %20 = load i32, ptr addrspace(5) %k, align 4
  %idxprom31 = sext i32 %20 to i64
  %arrayidx32 = getelementptr inbounds [17 x float], ptr addrspace(3) %arrayidx30, i64 0, i64 %idxprom31
  %21 = load float, ptr addrspace(3) %arrayidx32, align 4
  %22 = load float, ptr addrspace(5) %sum, align 4
  %23 = call float @llvm.fmuladd.f32(float %18, float %21, float %22)
  store float %23, ptr addrspace(5) %sum, align 4
  br label %for.inc
for.inc:                                          ; preds = %for.body24
  %24 = load i32, ptr addrspace(5) %k, align 4
  %inc = add nsw i32 %24, 1
  store i32 %inc, ptr addrspace(5) %k, align 4
  br label %for.cond21
for.end:                                          ; preds = %for.cond21
  call void @_Z7barrierj(i32 noundef 1) #6
  br label %for.inc33
for.inc33:                                        ; preds = %for.end
  %25 = load i32, ptr addrspace(5) %start, align 4
  %add34 = add nsw i32 %25, 16
  store i32 %add34, ptr addrspace(5) %start, align 4
  br label %for.cond
for.end35:                                        ; preds = %for.cond
  %26 = load float, ptr addrspace(5) %sum, align 4
  %27 = load ptr addrspace(1), ptr addrspace(5) %result.addr, align 8
  %28 = load i32, ptr addrspace(5) %row, align 4
  %29 = load i32, ptr addrspace(5) %column, align 4
  %call36 = call i32 @cell(i32 noundef %28, i32 noundef %29) #6
  %idxprom37 = sext i32 %call36 to i64
  %arrayidx38 = getelementptr inbounds float, ptr addrspace(1) %27, i64 %idxprom37
  store float %26, ptr addrspace(1) %arrayidx38, align 4
  ret void
}
declare hidden i64 @_Z12get_local_idj(i32 noundef) #2
declare hidden i64 @_Z13get_global_idj(i32 noundef) #2
define internal i32 @cell(i32 noundef %row, i32 noundef %column) #3 {
entry:
  %row.addr = alloca i32, align 4, addrspace(5)
  %column.addr = alloca i32, align 4, addrspace(5)
  store i32 %row, ptr addrspace(5) %row.addr, align 4
  store i32 %column, ptr addrspace(5) %column.addr, align 4
  %0 = load i32, ptr addrspace(5) %row.addr, align 4
  %mul = mul nsw i32 %0, 192
  %1 = load i32, ptr addrspace(5) %column.addr, align 4
  %add = add nsw i32 %mul, %1
  ret i32 %add
}
declare hidden void @_Z7barrierj(i32 noundef) #4
declare float @llvm.fmuladd.f32(float, float, float) #5
attributes #0 = { convergent noinline norecurse nounwind optnone "amdgpu-flat-work-group-size"="1,256" "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" "uniform-work-group-size"="true" }
attributes #1 = { convergent noinline norecurse nounwind optnone "amdgpu-flat-work-group-size"="1,256" "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" }
attributes #2 = { convergent nounwind willreturn memory(none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" }
attributes #3 = { convergent noinline norecurse nounwind optnone "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" }
attributes #4 = { convergent nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" }
attributes #5 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #6 = { convergent nounwind }
attributes #7 = { convergent nounwind willreturn memory(none) }
!llvm.module.flags = !{!0, !1, !2, !3}
!opencl.ocl.version = !{!4}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 600}
!1 = !{i32 1, !"wchar_size", i32 4}
!2 = !{i32 8, !"PIC Level", i32 2}
!3 = !{i32 7, !"frame-pointer", i32 2}
!4 = !{i32 1, i32 2}
