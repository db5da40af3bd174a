source_filename = "product.hip"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"
%struct.threadIdx_t = type { i8 }
%struct.blockIdx_t = type { i8 }
%struct.blockDim_t = type { i8 }
@_ZZ7productE4rows = internal addrspace(3) global [16 x [16 x float]] undef, align 16
@_ZZ7productE7columns = internal addrspace(3) global [16 x [17 x float]] undef, align 16
@threadIdx = extern_weak dso_local protected addrspace(1) global %struct.threadIdx_t, align 1
@blockIdx = extern_weak dso_local protected addrspace(1) global %struct.blockIdx_t, align 1
@blockDim = extern_weak dso_local protected addrspace(1) global %struct.blockDim_t, align 1
@.str = private unnamed_addr addrspace(4) constant [10 x i8] c"workgroup\00", align 1
@__hip_cuid_ = addrspace(1) global i8 0
@llvm.compiler.used = appending addrspace(1) global [1 x ptr] [ptr addrspacecast (ptr addrspace(1) @__hip_cuid_ to ptr)], section "llvm.metadata"
define protected amdgpu_kernel void @product(ptr addrspace(1) noundef %first.coerce, ptr addrspace(1) noundef %second.coerce, ptr addrspace(1) noundef %result.coerce) #0 {
entry:
  %retval.i52 = alloca i32, align 4, addrspace(5)
  %retval.i50 = alloca i32, align 4, addrspace(5)
  %retval.i48 = alloca i32, align 4, addrspace(5)
  %retval.i46 = alloca i32, align 4, addrspace(5)
  %retval.i44 = alloca i32, align 4, addrspace(5)
  %retval.i = alloca i32, align 4, addrspace(5)
  %first = alloca ptr, align 8, addrspace(5)
  %second = alloca ptr, align 8, addrspace(5)
  %result = alloca ptr, align 8, addrspace(5)
  %first.addr = alloca ptr, align 8, addrspace(5)
  %second.addr = alloca ptr, align 8, addrspace(5)
  %result.addr = alloca ptr, align 8, addrspace(5)
  %x = alloca i32, align 4, addrspace(5)
  %y = alloca i32, align 4, addrspace(5)
  %column = alloca i32, align 4, addrspace(5)
  %row = alloca i32, align 4, addrspace(5)
  %sum = alloca float, align 4, addrspace(5)
  %start = alloca i32, align 4, addrspace(5)
  %k = alloca i32, align 4, addrspace(5)
  %first.ascast = addrspacecast ptr addrspace(5) %first to ptr
  %second.ascast = addrspacecast ptr addrspace(5) %second to ptr
  %result.ascast = addrspacecast ptr addrspace(5) %result to ptr
  %first.addr.ascast = addrspacecast ptr addrspace(5) %first.addr to ptr
  %second.addr.ascast = addrspacecast ptr addrspace(5) %second.addr to ptr
  %result.addr.ascast = addrspacecast ptr addrspace(5) %result.addr to ptr
  %x.ascast = addrspacecast ptr addrspace(5) %x to ptr
  %y.ascast = addrspacecast ptr addrspace(5) %y to ptr
  %column.ascast = addrspacecast ptr addrspace(5) %column to ptr
  %row.ascast = addrspacecast ptr addrspace(5) %row to ptr
  %sum.ascast = addrspacecast ptr addrspace(5) %sum to ptr
  %start.ascast = addrspacecast ptr addrspace(5) %start to ptr
  %k.ascast = addrspacecast ptr addrspace(5) %k to ptr
  store ptr addrspace(1) %first.coerce, ptr %first.ascast, align 8
  %first1 = load ptr, ptr %first.ascast, align 8
  store ptr addrspace(1) %second.coerce, ptr %second.ascast, align 8
  %second2 = load ptr, ptr %second.ascast, align 8
  store ptr addrspace(1) %result.coerce, ptr %result.ascast, align 8
  %result3 = load ptr, ptr %result.ascast, align 8
  store ptr %first1, ptr %first.addr.ascast, align 8
  store ptr %second2, ptr %second.addr.ascast, align 8
  store ptr %result3, ptr %result.addr.ascast, align 8
  %retval.ascast.i = addrspacecast ptr addrspace(5) %retval.i to ptr
  %0 = call noundef i32 @llvm.amdgcn.workitem.id.x()
  store i32 %0, ptr %x.ascast, align 4
  %retval.ascast.i45 = addrspacecast ptr addrspace(5) %retval.i44 to ptr
  %1 = call noundef i32 @llvm.amdgcn.workitem.id.y()
  store i32 %1, ptr %y.ascast, align 4
  %retval.ascast.i47 = addrspacecast ptr addrspace(5) %retval.i46 to ptr
  %2 = call noundef i32 @llvm.amdgcn.workgroup.id.x()
  %retval.ascast.i49 = addrspacecast ptr addrspace(5) %retval.i48 to ptr
  %3 = call align 8 dereferenceable(256) ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %4 = getelementptr i8, ptr addrspace(4) %3, i32 12
  %5 = load i16, ptr addrspace(4) %4, align 2, !range !5, !invariant.load !6, !noundef !6
  %conv.i = zext i16 %5 to i32
  %mul = mul i32 %2, %conv.i
  %6 = load i32, ptr %x.ascast, align 4
  %add = add i32 %mul, %6
  store i32 %add, ptr %column.ascast, align 4
  %retval.ascast.i51 = addrspacecast ptr addrspace(5) %retval.i50 to ptr
  %7 = call noundef i32 @llvm.amdgcn.workgroup.id.y()
  %retval.ascast.i53 = addrspacecast ptr addrspace(5) %retval.i52 to ptr
  %8 = call align 8 dereferenceable(256) ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %9 = getelementptr i8, ptr addrspace(4) %8, i32 14
  %10 = load i16, ptr addrspace(4) %9, align 2, !range !5, !invariant.load !6, !noundef !6
  %conv.i54 = zext i16 %10 to i32
  %mul9 = mul i32 %7, %conv.i54
  %11 = load i32, ptr %y.ascast, align 4
  %add10 = add i32 %mul9, %11
  store i32 %add10, ptr %row.ascast, align 4
  store float 0.000000e+00, ptr %sum.ascast, align 4
  store i32 0, ptr %start.ascast, align 4
  br label %for.cond
for.cond:                                         ; preds = %for.inc38, %entry
  %12 = load i32, ptr %start.ascast, align 4
  %cmp = icmp slt i32 %12, 192
  br i1 %cmp, label %for.body, label %for.end40
for.body:                                         ; preds = %for.cond
  %13 = load ptr, ptr %first.addr.ascast, align 8
  %14 = load i32, ptr %row.ascast, align 4
  %15 = load i32, ptr %start.ascast, align 4
  %16 = load i32, ptr %x.ascast, align 4
  %add11 = add nsw i32 %15, %16
  %call12 = call noundef i32 @_ZL4cellii(i32 noundef %14, i32 noundef %add11) #4
  %idxprom = sext i32 %call12 to i64
  %arrayidx = getelementptr inbounds float, ptr %13, i64 %idxprom
  %17 = load float, ptr %arrayidx, align 4
  %18 = load i32, ptr %y.ascast, align 4
  %idxprom13 = sext i32 %18 to i64
  %arrayidx14 = getelementptr inbounds [16 x [16 x float]], ptr addrspacecast (ptr addrspace(3) @_ZZ7productE4rows to ptr), i64 0, i64 %idxprom13
  %19 = load i32, ptr %x.ascast, align 4
  %idxprom15 = sext i32 %19 to i64
  %arrayidx16 = getelementptr inbounds [16 x float], ptr %arrayidx14, i64 0, i64 %idxprom15
  store float %17, ptr %arrayidx16, align 4
  %20 = load ptr, ptr %second.addr.ascast, align 8
  %21 = load i32, ptr %column.ascast, align 4
  %22 = load i32, ptr %start.ascast, align 4
  %23 = load i32, ptr %y.ascast, align 4
  %add17 = add nsw i32 %22, %23
  %call18 = call noundef i32 @_ZL4cellii(i32 noundef %21, i32 noundef %add17) #4
  %idxprom19 = sext i32 %call18 to i64
  %arrayidx20 = getelementptr inbounds float, ptr %20, i64 %idxprom19
  %24 = load float, ptr %arrayidx20, align 4
  %25 = load i32, ptr %x.ascast, align 4
  %idxprom21 = sext i32 %25 to i64
  %arrayidx22 = getelementptr inbounds [16 x [17 x float]], ptr addrspacecast (ptr addrspace(3) @_ZZ7productE7columns to ptr), i64 0, i64 %idxprom21
  %26 = load i32, ptr %y.ascast, align 4
  %idxprom23 = sext i32 %26 to i64
  %arrayidx24 = getelementptr inbounds [17 x float], ptr %arrayidx22, i64 0, i64 %idxprom23
  store float %24, ptr %arrayidx24, align 4
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  store i32 0, ptr %k.ascast, align 4
  br label %for.cond25
for.cond25:                                       ; preds = %for.inc, %for.body
  %27 = load i32, ptr %k.ascast, align 4
  %cmp26 = icmp slt i32 %27, 16
  br i1 %cmp26, label %for.body27, label %for.end
for.body27:                                       ; preds = %for.cond25
  %28 = load i32, ptr %y.ascast, align 4
  %idxprom28 = sext i32 %28 to i64
  %arrayidx29 = getelementptr inbounds [16 x [16 x float]], ptr addrspacecast (ptr addrspace(3) @_ZZ7productE4rows to ptr), i64 0, i64 %idxprom28
  %29 = load i32, ptr %k.ascast, align 4
  %idxprom30 = sext i32 %29 to i64
  %arrayidx31 = getelementptr inbounds [16 x float], ptr %arrayidx29, i64 0, i64 %idxprom30
  %30 = load float, ptr %arrayidx31, align 4
  %31 = load i32, ptr %x.ascast, align 4
  %idxprom32 = sext i32 %31 to i64
  %arrayidx33 = getelementptr inbounds [16 x [17 x float]], ptr addrspacecast (ptr addrspace(3) @_ZZ7productE7columns to ptr), i64 0, i64 %idxprom32
  %32 = load i32, ptr %k.ascast, align 4
  %idxprom34 = sext i32 %32 to i64
  %arrayidx35 = getelementptr inbounds [17 x float], ptr %arrayidx33, i64 0, i64 %idxprom34
  %33 = load float, ptr %arrayidx35, align 4
  %mul36 = fmul contract float %30, %33
  %34 = load float, ptr %sum.ascast, align 4
  %add37 = fadd contract float %34, %mul36
  store float %add37, ptr %sum.ascast, align 4
  br label %for.inc
for.inc:                                          ; preds = %for.body27
  %35 = load i32, ptr %k.ascast, align 4
  %inc = add nsw i32 %35, 1
  store i32 %inc, ptr %k.ascast, align 4
  br label %for.cond25, !llvm.loop !7
for.end:                                          ; preds = %for.cond25
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  br label %for.inc38
for.inc38:                                        ; preds = %for.end
  %36 = load i32, ptr %start.ascast, align 4
  %add39 = add nsw i32 %36, 16
  store i32 %add39, ptr %start.ascast, align 4
  br label %for.cond, !llvm.loop !9
for.end40:                                        ; preds = %for.cond
  %37 = load float, ptr %sum.ascast, align 4
  %38 = load ptr, ptr %result.addr.ascast, align 8
  %39 = load i32, ptr %row.ascast, align 4
  %40 = load i32, ptr %column.ascast, align 4
  %call41 = call noundef i32 @_ZL4cellii(i32 noundef %39, i32 noundef %40) #4
  %idxprom42 = sext i32 %call41 to i64
  %arrayidx43 = getelementptr inbounds float, ptr %38, i64 %idxprom42
  store float %37, ptr %arrayidx43, align 4
  ret void
}
define internal noundef i32 @_ZL4cellii(i32 noundef %row, i32 noundef %column) #1 {
entry:
  %retval = alloca i32, align 4, addrspace(5)
  %row.addr = alloca i32, align 4, addrspace(5)
  %column.addr = alloca i32, align 4, addrspace(5)
  %retval.ascast = addrspacecast ptr addrspace(5) %retval to ptr
  %row.addr.ascast = addrspacecast ptr addrspace(5) %row.addr to ptr
  %column.addr.ascast = addrspacecast ptr addrspace(5) %column.addr to ptr
  store i32 %row, ptr %row.addr.ascast, align 4
  store i32 %column, ptr %column.addr.ascast, align 4
  %0 = load i32, ptr %row.addr.ascast, align 4
  %mul = mul nsw i32 %0, 192
  %1 = load i32, ptr %column.addr.ascast, align 4
  %add = add nsw i32 %mul, %1
  ret i32 %add
}
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #2
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.y() #2
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #2
declare noundef align 4 ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr() #2
declare noundef i32 @llvm.amdgcn.workgroup.id.y() #2
declare void @llvm.amdgcn.s.barrier() #3
attributes #0 = { convergent mustprogress noinline norecurse nounwind optnone "amdgpu-flat-work-group-size"="1,1024" "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" "uniform-work-group-size"="true" }
attributes #1 = { convergent mustprogress noinline nounwind optnone "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" }
attributes #2 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { convergent nocallback nofree nounwind willreturn }
attributes #4 = { convergent nounwind }
!llvm.module.flags = !{!0, !1, !2, !3, !4}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 600}
!1 = !{i32 1, !"amdgpu_printf_kind", !"hostcall"}
!2 = !{i32 1, !"wchar_size", i32 4}
!3 = !{i32 8, !"PIC Level", i32 2}
!4 = !{i32 7, !"frame-pointer", i32 2}
!5 = !{i16 1, i16 1025}
!6 = !{}
!7 = distinct !{!7, !8}
!8 = !{!"llvm.loop.mustprogress"}
!9 = distinct !{!9, !8}
