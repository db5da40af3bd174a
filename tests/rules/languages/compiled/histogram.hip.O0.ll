source_filename = "histogram.hip"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"
%struct.threadIdx_t = type { i8 }
%struct.blockIdx_t = type { i8 }
%struct.blockDim_t = type { i8 }
%struct.Place = type { i32, i32 }
@_ZZ9histogramE4bins = internal addrspace(3) global [320 x i32] undef, align 16
@threadIdx = extern_weak dso_local protected addrspace(1) global %struct.threadIdx_t, align 1
@blockIdx = extern_weak dso_local protected addrspace(1) global %struct.blockIdx_t, align 1
@blockDim = extern_weak dso_local protected addrspace(1) global %struct.blockDim_t, align 1
@.str = private unnamed_addr addrspace(4) constant [10 x i8] c"workgroup\00", align 1
@__hip_cuid_ = addrspace(1) global i8 0
@llvm.compiler.used = appending addrspace(1) global [1 x ptr] [ptr addrspacecast (ptr addrspace(1) @__hip_cuid_ to ptr)], section "llvm.metadata"
define protected amdgpu_kernel void @histogram(ptr addrspace(1) noundef %pixels.coerce, ptr addrspace(1) noundef %counts.coerce) #0 {
entry:
  %retval.i38 = alloca i32, align 4, addrspace(5)
  %total.addr.i39 = alloca ptr, align 8, addrspace(5)
  %more.addr.i40 = alloca i32, align 4, addrspace(5)
  %.atomictmp.i41 = alloca i32, align 4, addrspace(5)
  %atomic-temp.i42 = alloca i32, align 4, addrspace(5)
  %retval.i36 = alloca i32, align 4, addrspace(5)
  %total.addr.i = alloca ptr, align 8, addrspace(5)
  %more.addr.i = alloca i32, align 4, addrspace(5)
  %.atomictmp.i = alloca i32, align 4, addrspace(5)
  %atomic-temp.i = alloca i32, align 4, addrspace(5)
  %retval.i34 = alloca i32, align 4, addrspace(5)
  %retval.i32 = alloca i32, align 4, addrspace(5)
  %retval.i = alloca i32, align 4, addrspace(5)
  %pixels = alloca ptr, align 8, addrspace(5)
  %counts = alloca ptr, align 8, addrspace(5)
  %pixels.addr = alloca ptr, align 8, addrspace(5)
  %counts.addr = alloca ptr, align 8, addrspace(5)
  %own = alloca i32, align 4, addrspace(5)
  %part = alloca i32, align 4, addrspace(5)
  %place = alloca %struct.Place, align 4, addrspace(5)
  %agg.tmp = alloca %struct.Place, align 4, addrspace(5)
  %part16 = alloca i32, align 4, addrspace(5)
  %pixels.ascast = addrspacecast ptr addrspace(5) %pixels to ptr
  %counts.ascast = addrspacecast ptr addrspace(5) %counts to ptr
  %pixels.addr.ascast = addrspacecast ptr addrspace(5) %pixels.addr to ptr
  %counts.addr.ascast = addrspacecast ptr addrspace(5) %counts.addr to ptr
  %own.ascast = addrspacecast ptr addrspace(5) %own to ptr
  %part.ascast = addrspacecast ptr addrspace(5) %part to ptr
  %place.ascast = addrspacecast ptr addrspace(5) %place to ptr
  %agg.tmp.ascast = addrspacecast ptr addrspace(5) %agg.tmp to ptr
  %part16.ascast = addrspacecast ptr addrspace(5) %part16 to ptr
  store ptr addrspace(1) %pixels.coerce, ptr %pixels.ascast, align 8
  %pixels1 = load ptr, ptr %pixels.ascast, align 8
  store ptr addrspace(1) %counts.coerce, ptr %counts.ascast, align 8
  %counts2 = load ptr, ptr %counts.ascast, align 8
  store ptr %pixels1, ptr %pixels.addr.ascast, align 8
  store ptr %counts2, ptr %counts.addr.ascast, align 8
  %retval.ascast.i = addrspacecast ptr addrspace(5) %retval.i to ptr
  %0 = call noundef i32 @llvm.amdgcn.workitem.id.x()
  store i32 %0, ptr %own.ascast, align 4
  store i32 0, ptr %part.ascast, align 4
  br label %for.cond
for.cond:                                         ; preds = %for.inc, %entry
  %1 = load i32, ptr %part.ascast, align 4
  %cmp = icmp ult i32 %1, 5
  br i1 %cmp, label %for.body, label %for.end
for.body:                                         ; preds = %for.cond
  %2 = load i32, ptr %part.ascast, align 4
  %mul = mul i32 %2, 64
  %3 = load i32, ptr %own.ascast, align 4
  %add = add i32 %mul, %3
  %idxprom = zext i32 %add to i64
  %arrayidx = getelementptr inbounds nuw [320 x i32], ptr addrspacecast (ptr addrspace(3) @_ZZ9histogramE4bins to ptr), i64 0, i64 %idxprom
  store i32 0, ptr %arrayidx, align 4
  br label %for.inc
for.inc:                                          ; preds = %for.body
  %4 = load i32, ptr %part.ascast, align 4
  %inc = add i32 %4, 1
  store i32 %inc, ptr %part.ascast, align 4
  br label %for.cond, !llvm.loop !5
for.end:                                          ; preds = %for.cond
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %row = getelementptr inbounds nuw %struct.Place, ptr %place.ascast, i32 0, i32 0
  store i32 0, ptr %row, align 4
  %column = getelementptr inbounds nuw %struct.Place, ptr %place.ascast, i32 0, i32 1
  %retval.ascast.i33 = addrspacecast ptr addrspace(5) %retval.i32 to ptr
  %5 = call noundef i32 @llvm.amdgcn.workgroup.id.x()
  %retval.ascast.i35 = addrspacecast ptr addrspace(5) %retval.i34 to ptr
  %6 = call align 8 dereferenceable(256) ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %7 = getelementptr i8, ptr addrspace(4) %6, i32 12
  %8 = load i16, ptr addrspace(4) %7, align 2, !range !7, !invariant.load !8, !noundef !8
  %conv.i = zext i16 %8 to i32
  %mul5 = mul i32 %5, %conv.i
  %9 = load i32, ptr %own.ascast, align 4
  %add6 = add i32 %mul5, %9
  store i32 %add6, ptr %column, align 4
  br label %do.body
do.body:                                          ; preds = %do.cond, %for.end
  %10 = load ptr, ptr %pixels.addr.ascast, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %agg.tmp.ascast, ptr align 4 %place.ascast, i64 8, i1 false)
  %11 = load [2 x i32], ptr %agg.tmp.ascast, align 4
  %call7 = call noundef i32 @_ZL8green_at5Place([2 x i32] %11) #5
  %idxprom8 = zext i32 %call7 to i64
  %arrayidx9 = getelementptr inbounds nuw i32, ptr %10, i64 %idxprom8
  %12 = load i32, ptr %arrayidx9, align 4
  %rem = urem i32 %12, 320
  %idxprom10 = zext i32 %rem to i64
  %arrayidx11 = getelementptr inbounds nuw [320 x i32], ptr addrspacecast (ptr addrspace(3) @_ZZ9histogramE4bins to ptr), i64 0, i64 %idxprom10
  %retval.ascast.i43 = addrspacecast ptr addrspace(5) %retval.i38 to ptr
  %total.addr.ascast.i44 = addrspacecast ptr addrspace(5) %total.addr.i39 to ptr
  %more.addr.ascast.i45 = addrspacecast ptr addrspace(5) %more.addr.i40 to ptr
  %.atomictmp.ascast.i46 = addrspacecast ptr addrspace(5) %.atomictmp.i41 to ptr
  %atomic-temp.ascast.i47 = addrspacecast ptr addrspace(5) %atomic-temp.i42 to ptr
  store ptr %arrayidx11, ptr %total.addr.ascast.i44, align 8
  store i32 1, ptr %more.addr.ascast.i45, align 4
  %13 = load ptr, ptr %total.addr.ascast.i44, align 8
  %14 = load i32, ptr %more.addr.ascast.i45, align 4
  store i32 %14, ptr %.atomictmp.ascast.i46, align 4
  %15 = load i32, ptr %.atomictmp.ascast.i46, align 4
  %16 = atomicrmw add ptr %13, i32 %15 syncscope("agent") monotonic, align 4, !noalias.addrspace !9, !amdgpu.no.fine.grained.memory !8, !amdgpu.no.remote.memory !8
  store i32 %16, ptr %atomic-temp.ascast.i47, align 4
  %17 = load i32, ptr %atomic-temp.ascast.i47, align 4
  br label %do.cond
do.cond:                                          ; preds = %do.body
  %row13 = getelementptr inbounds nuw %struct.Place, ptr %place.ascast, i32 0, i32 0
  %18 = load i32, ptr %row13, align 4
  %inc14 = add i32 %18, 1
  store i32 %inc14, ptr %row13, align 4
  %cmp15 = icmp ult i32 %inc14, 10
  br i1 %cmp15, label %do.body, label %do.end, !llvm.loop !10
do.end:                                           ; preds = %do.cond
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  store i32 0, ptr %part16.ascast, align 4
  br label %for.cond17
for.cond17:                                       ; preds = %for.inc29, %do.end
  %19 = load i32, ptr %part16.ascast, align 4
  %cmp18 = icmp ult i32 %19, 5
  br i1 %cmp18, label %for.body19, label %for.end31
for.body19:                                       ; preds = %for.cond17
  %20 = load ptr, ptr %counts.addr.ascast, align 8
  %21 = load i32, ptr %own.ascast, align 4
  %mul20 = mul i32 %21, 5
  %22 = load i32, ptr %part16.ascast, align 4
  %add21 = add i32 %mul20, %22
  %idxprom22 = zext i32 %add21 to i64
  %arrayidx23 = getelementptr inbounds nuw i32, ptr %20, i64 %idxprom22
  %23 = load i32, ptr %own.ascast, align 4
  %mul24 = mul i32 %23, 5
  %24 = load i32, ptr %part16.ascast, align 4
  %add25 = add i32 %mul24, %24
  %idxprom26 = zext i32 %add25 to i64
  %arrayidx27 = getelementptr inbounds nuw [320 x i32], ptr addrspacecast (ptr addrspace(3) @_ZZ9histogramE4bins to ptr), i64 0, i64 %idxprom26
  %25 = load i32, ptr %arrayidx27, align 4
  %retval.ascast.i37 = addrspacecast ptr addrspace(5) %retval.i36 to ptr
  %total.addr.ascast.i = addrspacecast ptr addrspace(5) %total.addr.i to ptr
  %more.addr.ascast.i = addrspacecast ptr addrspace(5) %more.addr.i to ptr
  %.atomictmp.ascast.i = addrspacecast ptr addrspace(5) %.atomictmp.i to ptr
  %atomic-temp.ascast.i = addrspacecast ptr addrspace(5) %atomic-temp.i to ptr
  store ptr %arrayidx23, ptr %total.addr.ascast.i, align 8
  store i32 %25, ptr %more.addr.ascast.i, align 4
  %26 = load ptr, ptr %total.addr.ascast.i, align 8
  %27 = load i32, ptr %more.addr.ascast.i, align 4
  store i32 %27, ptr %.atomictmp.ascast.i, align 4
  %28 = load i32, ptr %.atomictmp.ascast.i, align 4
  %29 = atomicrmw add ptr %26, i32 %28 syncscope("agent") monotonic, align 4, !noalias.addrspace !9, !amdgpu.no.fine.grained.memory !8, !amdgpu.no.remote.memory !8
  store i32 %29, ptr %atomic-temp.ascast.i, align 4
  %30 = load i32, ptr %atomic-temp.ascast.i, align 4
  br label %for.inc29
for.inc29:                                        ; preds = %for.body19
  %31 = load i32, ptr %part16.ascast, align 4
  %inc30 = add i32 %31, 1
  store i32 %inc30, ptr %part16.ascast, align 4
  br label %for.cond17, !llvm.loop !11
for.end31:                                        ; preds = %for.cond17
  ret void
}
define internal noundef i32 @_ZL8green_at5Place([2 x i32] %place.coerce) #1 {
entry:
  %retval = alloca i32, align 4, addrspace(5)
  %place = alloca %struct.Place, align 4, addrspace(5)
  %retval.ascast = addrspacecast ptr addrspace(5) %retval to ptr
  %place1 = addrspacecast ptr addrspace(5) %place to ptr
  store [2 x i32] %place.coerce, ptr %place1, align 4
  %row = getelementptr inbounds nuw %struct.Place, ptr %place1, i32 0, i32 0
  %0 = load i32, ptr %row, align 4
  %mul = mul i32 %0, 4096
  %column = getelementptr inbounds nuw %struct.Place, ptr %place1, i32 0, i32 1
  %1 = load i32, ptr %column, align 4
  %add = add i32 %mul, %1
  %mul2 = mul i32 %add, 3
  %add3 = add i32 %mul2, 1
  ret i32 %add3
}
declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #2
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #3
declare void @llvm.amdgcn.s.barrier() #4
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #3
declare noundef align 4 ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr() #3
attributes #0 = { convergent mustprogress noinline norecurse nounwind optnone "amdgpu-flat-work-group-size"="1,1024" "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" "uniform-work-group-size"="true" }
attributes #1 = { convergent mustprogress noinline nounwind optnone "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" }
attributes #2 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #3 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #4 = { convergent nocallback nofree nounwind willreturn }
attributes #5 = { convergent nounwind }
!llvm.module.flags = !{!0, !1, !2, !3, !4}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 600}
!1 = !{i32 1, !"amdgpu_printf_kind", !"hostcall"}
!2 = !{i32 1, !"wchar_size", i32 4}
!3 = !{i32 8, !"PIC Level", i32 2}
!4 = !{i32 7, !"frame-pointer", i32 2}
!5 = distinct !{!5, !6}
!6 = !{!"llvm.loop.mustprogress"}
!7 = !{i16 1, i16 1025}
!8 = !{}
!9 = !{i32 5, i32 6}
!10 = distinct !{!10, !6}
!11 = distinct !{!11, !6}
