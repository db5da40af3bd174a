source_filename = "transpose.hip"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"
%struct.threadIdx_t = type { i8 }
%struct.blockIdx_t = type { i8 }
@_ZZ9transposeE4tile = internal addrspace(3) global [32 x [33 x float]] undef, align 16
@threadIdx = extern_weak dso_local protected addrspace(1) global %struct.threadIdx_t, align 1
@blockIdx = extern_weak dso_local protected addrspace(1) global %struct.blockIdx_t, align 1
@.str = private unnamed_addr addrspace(4) constant [10 x i8] c"workgroup\00", align 1
@__hip_cuid_ = addrspace(1) global i8 0
@llvm.compiler.used = appending addrspace(1) global [1 x ptr] [ptr addrspacecast (ptr addrspace(1) @__hip_cuid_ to ptr)], section "llvm.metadata"
define protected amdgpu_kernel void @transpose(ptr addrspace(1) noundef %source.coerce, ptr addrspace(1) noundef %result.coerce, i32 noundef %width) #0 {
entry:
  %retval.i40 = alloca i32, align 4, addrspace(5)
  %retval.i38 = alloca i32, align 4, addrspace(5)
  %retval.i36 = alloca i32, align 4, addrspace(5)
  %retval.i = alloca i32, align 4, addrspace(5)
  %source = alloca ptr, align 8, addrspace(5)
  %result = alloca ptr, align 8, addrspace(5)
  %source.addr = alloca ptr, align 8, addrspace(5)
  %result.addr = alloca ptr, align 8, addrspace(5)
  %width.addr = alloca i32, align 4, addrspace(5)
  %x = alloca i32, align 4, addrspace(5)
  %y = alloca i32, align 4, addrspace(5)
  %left = alloca i32, align 4, addrspace(5)
  %top = alloca i32, align 4, addrspace(5)
  %row = alloca i32, align 4, addrspace(5)
  %row17 = alloca i32, align 4, addrspace(5)
  %source.ascast = addrspacecast ptr addrspace(5) %source to ptr
  %result.ascast = addrspacecast ptr addrspace(5) %result to ptr
  %source.addr.ascast = addrspacecast ptr addrspace(5) %source.addr to ptr
  %result.addr.ascast = addrspacecast ptr addrspace(5) %result.addr to ptr
  %width.addr.ascast = addrspacecast ptr addrspace(5) %width.addr to ptr
  %x.ascast = addrspacecast ptr addrspace(5) %x to ptr
  %y.ascast = addrspacecast ptr addrspace(5) %y to ptr
  %left.ascast = addrspacecast ptr addrspace(5) %left to ptr
  %top.ascast = addrspacecast ptr addrspace(5) %top to ptr
  %row.ascast = addrspacecast ptr addrspace(5) %row to ptr
  %row17.ascast = addrspacecast ptr addrspace(5) %row17 to ptr
  store ptr addrspace(1) %source.coerce, ptr %source.ascast, align 8
  %source1 = load ptr, ptr %source.ascast, align 8
  store ptr addrspace(1) %result.coerce, ptr %result.ascast, align 8
  %result2 = load ptr, ptr %result.ascast, align 8
  store ptr %source1, ptr %source.addr.ascast, align 8
  store ptr %result2, ptr %result.addr.ascast, align 8
  store i32 %width, ptr %width.addr.ascast, align 4
  %retval.ascast.i = addrspacecast ptr addrspace(5) %retval.i to ptr
  %0 = call noundef i32 @llvm.amdgcn.workitem.id.x()
  store i32 %0, ptr %x.ascast, align 4
  %retval.ascast.i37 = addrspacecast ptr addrspace(5) %retval.i36 to ptr
  %1 = call noundef i32 @llvm.amdgcn.workitem.id.y()
  store i32 %1, ptr %y.ascast, align 4
  %retval.ascast.i39 = addrspacecast ptr addrspace(5) %retval.i38 to ptr
  %2 = call noundef i32 @llvm.amdgcn.workgroup.id.x()
  %mul = mul i32 %2, 32
  store i32 %mul, ptr %left.ascast, align 4
  %retval.ascast.i41 = addrspacecast ptr addrspace(5) %retval.i40 to ptr
  %3 = call noundef i32 @llvm.amdgcn.workgroup.id.y()
  %mul6 = mul i32 %3, 32
  store i32 %mul6, ptr %top.ascast, align 4
  store i32 0, ptr %row.ascast, align 4
  br label %for.cond
for.cond:                                         ; preds = %for.inc, %entry
  %4 = load i32, ptr %row.ascast, align 4
  %cmp = icmp slt i32 %4, 32
  br i1 %cmp, label %for.body, label %for.end
for.body:                                         ; preds = %for.cond
  %5 = load ptr, ptr %source.addr.ascast, align 8
  %6 = load i32, ptr %top.ascast, align 4
  %7 = load i32, ptr %y.ascast, align 4
  %add = add nsw i32 %6, %7
  %8 = load i32, ptr %row.ascast, align 4
  %add7 = add nsw i32 %add, %8
  %9 = load i32, ptr %width.addr.ascast, align 4
  %mul8 = mul nsw i32 %add7, %9
  %10 = load i32, ptr %left.ascast, align 4
  %add9 = add nsw i32 %mul8, %10
  %11 = load i32, ptr %x.ascast, align 4
  %add10 = add nsw i32 %add9, %11
  %idxprom = sext i32 %add10 to i64
  %arrayidx = getelementptr inbounds float, ptr %5, i64 %idxprom
  %12 = load float, ptr %arrayidx, align 4
  %13 = load i32, ptr %y.ascast, align 4
  %14 = load i32, ptr %row.ascast, align 4
  %add11 = add nsw i32 %13, %14
  %idxprom12 = sext i32 %add11 to i64
  %arrayidx13 = getelementptr inbounds [32 x [33 x float]], ptr addrspacecast (ptr addrspace(3) @_ZZ9transposeE4tile to ptr), i64 0, i64 %idxprom12
  %15 = load i32, ptr %x.ascast, align 4
  %idxprom14 = sext i32 %15 to i64
  %arrayidx15 = getelementptr inbounds [33 x float], ptr %arrayidx13, i64 0, i64 %idxprom14
  store float %12, ptr %arrayidx15, align 4
  br label %for.inc
for.inc:                                          ; preds = %for.body
  %16 = load i32, ptr %row.ascast, align 4
  %add16 = add nsw i32 %16, 8
  store i32 %add16, ptr %row.ascast, align 4
  br label %for.cond, !llvm.loop !5
for.end:                                          ; preds = %for.cond
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  store i32 0, ptr %row17.ascast, align 4
  br label %for.cond18
for.cond18:                                       ; preds = %for.inc33, %for.end
  %17 = load i32, ptr %row17.ascast, align 4
  %cmp19 = icmp slt i32 %17, 32
  br i1 %cmp19, label %for.body20, label %for.end35
for.body20:                                       ; preds = %for.cond18
  %18 = load i32, ptr %x.ascast, align 4
  %idxprom21 = sext i32 %18 to i64
  %arrayidx22 = getelementptr inbounds [32 x [33 x float]], ptr addrspacecast (ptr addrspace(3) @_ZZ9transposeE4tile to ptr), i64 0, i64 %idxprom21
  %19 = load i32, ptr %y.ascast, align 4
  %20 = load i32, ptr %row17.ascast, align 4
  %add23 = add nsw i32 %19, %20
  %idxprom24 = sext i32 %add23 to i64
  %arrayidx25 = getelementptr inbounds [33 x float], ptr %arrayidx22, i64 0, i64 %idxprom24
  %21 = load float, ptr %arrayidx25, align 4
  %22 = load ptr, ptr %result.addr.ascast, align 8
  %23 = load i32, ptr %left.ascast, align 4
  %24 = load i32, ptr %y.ascast, align 4
  %add26 = add nsw i32 %23, %24
  %25 = load i32, ptr %row17.ascast, align 4
  %add27 = add nsw i32 %add26, %25
  %26 = load i32, ptr %width.addr.ascast, align 4
  %mul28 = mul nsw i32 %add27, %26
  %27 = load i32, ptr %top.ascast, align 4
  %add29 = add nsw i32 %mul28, %27
  %28 = load i32, ptr %x.ascast, align 4
  %add30 = add nsw i32 %add29, %28
  %idxprom31 = sext i32 %add30 to i64
  %arrayidx32 = getelementptr inbounds float, ptr %22, i64 %idxprom31
  store float %21, ptr %arrayidx32, align 4
  br label %for.inc33
for.inc33:                                        ; preds = %for.body20
  %29 = load i32, ptr %row17.ascast, align 4
  %add34 = add nsw i32 %29, 8
  store i32 %add34, ptr %row17.ascast, align 4
  br label %for.cond18, !llvm.loop !7
for.end35:                                        ; preds = %for.cond18
  ret void
}
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.y() #1
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #1
declare noundef i32 @llvm.amdgcn.workgroup.id.y() #1
declare void @llvm.amdgcn.s.barrier() #2
attributes #0 = { convergent mustprogress noinline norecurse nounwind optnone "amdgpu-flat-work-group-size"="1,1024" "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" "uniform-work-group-size"="true" }
attributes #1 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { convergent nocallback nofree nounwind willreturn }
!llvm.module.flags = !{!0, !1, !2, !3, !4}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 600}
!1 = !{i32 1, !"amdgpu_printf_kind", !"hostcall"}
!2 = !{i32 1, !"wchar_size", i32 4}
!3 = !{i32 8, !"PIC Level", i32 2}
!4 = !{i32 7, !"frame-pointer", i32 2}
!5 = distinct !{!5, !6}
!6 = !{!"llvm.loop.mustprogress"}
!7 = distinct !{!7, !6}
