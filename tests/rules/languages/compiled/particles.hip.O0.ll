source_filename = "particles.hip"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"
%struct.blockIdx_t = type { i8 }
%struct.blockDim_t = type { i8 }
%struct.threadIdx_t = type { i8 }
%struct.Particle = type { float, float, float, float, float }
%struct.Well = type { float, float, float }
$_ZNK8Particle4pullERK4Well = comdat any
@blockIdx = extern_weak dso_local protected addrspace(1) global %struct.blockIdx_t, align 1
@blockDim = extern_weak dso_local protected addrspace(1) global %struct.blockDim_t, align 1
@threadIdx = extern_weak dso_local protected addrspace(1) global %struct.threadIdx_t, align 1
@__hip_cuid_ = addrspace(1) global i8 0
@llvm.compiler.used = appending addrspace(1) global [1 x ptr] [ptr addrspacecast (ptr addrspace(1) @__hip_cuid_ to ptr)], section "llvm.metadata"
define protected amdgpu_kernel void @move(ptr addrspace(1) noundef %particles.coerce, ptr addrspace(1) noundef %wells.coerce, ptr addrspace(1) noundef %pulls.coerce, i32 noundef %last) #0 {
entry:
  %retval.i15 = alloca i32, align 4, addrspace(5)
  %retval.i13 = alloca i32, align 4, addrspace(5)
  %retval.i = alloca i32, align 4, addrspace(5)
  %particles = alloca ptr, align 8, addrspace(5)
  %wells = alloca ptr, align 8, addrspace(5)
  %pulls = alloca ptr, align 8, addrspace(5)
  %particles.addr = alloca ptr, align 8, addrspace(5)
  %wells.addr = alloca ptr, align 8, addrspace(5)
  %pulls.addr = alloca ptr, align 8, addrspace(5)
  %last.addr = alloca i32, align 4, addrspace(5)
  %own = alloca i32, align 4, addrspace(5)
  %particle = alloca ptr, align 8, addrspace(5)
  %total = alloca float, align 4, addrspace(5)
  %well = alloca i32, align 4, addrspace(5)
  %particles.ascast = addrspacecast ptr addrspace(5) %particles to ptr
  %wells.ascast = addrspacecast ptr addrspace(5) %wells to ptr
  %pulls.ascast = addrspacecast ptr addrspace(5) %pulls to ptr
  %particles.addr.ascast = addrspacecast ptr addrspace(5) %particles.addr to ptr
  %wells.addr.ascast = addrspacecast ptr addrspace(5) %wells.addr to ptr
  %pulls.addr.ascast = addrspacecast ptr addrspace(5) %pulls.addr to ptr
  %last.addr.ascast = addrspacecast ptr addrspace(5) %last.addr to ptr
  %own.ascast = addrspacecast ptr addrspace(5) %own to ptr
  %particle.ascast = addrspacecast ptr addrspace(5) %particle to ptr
  %total.ascast = addrspacecast ptr addrspace(5) %total to ptr
  %well.ascast = addrspacecast ptr addrspace(5) %well to ptr
  store ptr addrspace(1) %particles.coerce, ptr %particles.ascast, align 8
  %particles1 = load ptr, ptr %particles.ascast, align 8
  store ptr addrspace(1) %wells.coerce, ptr %wells.ascast, align 8
  %wells2 = load ptr, ptr %wells.ascast, align 8
  store ptr addrspace(1) %pulls.coerce, ptr %pulls.ascast, align 8
  %pulls3 = load ptr, ptr %pulls.ascast, align 8
  store ptr %particles1, ptr %particles.addr.ascast, align 8
  store ptr %wells2, ptr %wells.addr.ascast, align 8
  store ptr %pulls3, ptr %pulls.addr.ascast, align 8
  store i32 %last, ptr %last.addr.ascast, align 4
  %retval.ascast.i = addrspacecast ptr addrspace(5) %retval.i to ptr
  %0 = call noundef i32 @llvm.amdgcn.workgroup.id.x()
  %retval.ascast.i14 = addrspacecast ptr addrspace(5) %retval.i13 to ptr
  %1 = call align 8 dereferenceable(256) ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %2 = getelementptr i8, ptr addrspace(4) %1, i32 12
  %3 = load i16, ptr addrspace(4) %2, align 2, !range !5, !invariant.load !6, !noundef !6
  %conv.i = zext i16 %3 to i32
  %mul = mul i32 %0, %conv.i
  %retval.ascast.i16 = addrspacecast ptr addrspace(5) %retval.i15 to ptr
  %4 = call noundef i32 @llvm.amdgcn.workitem.id.x()
  %add = add i32 %mul, %4
  store i32 %add, ptr %own.ascast, align 4
  %5 = load ptr, ptr %particles.addr.ascast, align 8
  %6 = load i32, ptr %own.ascast, align 4
  %idxprom = sext i32 %6 to i64
  %arrayidx = getelementptr inbounds %struct.Particle, ptr %5, i64 %idxprom
  store ptr %arrayidx, ptr %particle.ascast, align 8
  store float 0.000000e+00, ptr %total.ascast, align 4
  store i32 23, ptr %well.ascast, align 4
  br label %for.cond
for.cond:                                         ; preds = %for.inc, %entry
  %7 = load i32, ptr %well.ascast, align 4
  %cmp = icmp sge i32 %7, 0
  br i1 %cmp, label %for.body, label %for.end
for.body:                                         ; preds = %for.cond
  %8 = load ptr, ptr %particle.ascast, align 8, !nonnull !6, !align !7
  %9 = load ptr, ptr %wells.addr.ascast, align 8
  %10 = load i32, ptr %well.ascast, align 4
  %idxprom6 = sext i32 %10 to i64
  %arrayidx7 = getelementptr inbounds %struct.Well, ptr %9, i64 %idxprom6
  %call8 = call contract noundef float @_ZNK8Particle4pullERK4Well(ptr noundef nonnull align 4 dereferenceable(20) %8, ptr noundef nonnull align 4 dereferenceable(12) %arrayidx7) #3
  %11 = load float, ptr %total.ascast, align 4
  %add9 = fadd contract float %11, %call8
  store float %add9, ptr %total.ascast, align 4
  br label %for.inc
for.inc:                                          ; preds = %for.body
  %12 = load i32, ptr %well.ascast, align 4
  %dec = add nsw i32 %12, -1
  store i32 %dec, ptr %well.ascast, align 4
  br label %for.cond, !llvm.loop !8
for.end:                                          ; preds = %for.cond
  %13 = load float, ptr %total.ascast, align 4
  %14 = load ptr, ptr %particle.ascast, align 8, !nonnull !6, !align !7
  %speed_x = getelementptr inbounds nuw %struct.Particle, ptr %14, i32 0, i32 2
  %15 = load float, ptr %speed_x, align 4
  %add10 = fadd contract float %15, %13
  store float %add10, ptr %speed_x, align 4
  %16 = load float, ptr %total.ascast, align 4
  %17 = load ptr, ptr %pulls.addr.ascast, align 8
  %18 = load i32, ptr %last.addr.ascast, align 4
  %19 = load i32, ptr %own.ascast, align 4
  %sub = sub nsw i32 %18, %19
  %idxprom11 = sext i32 %sub to i64
  %arrayidx12 = getelementptr inbounds float, ptr %17, i64 %idxprom11
  store float %16, ptr %arrayidx12, align 4
  ret void
}
define linkonce_odr hidden noundef float @_ZNK8Particle4pullERK4Well(ptr noundef nonnull align 4 dereferenceable(20) %this, ptr noundef nonnull align 4 dereferenceable(12) %well) #1 comdat align 2 {
entry:
  %retval = alloca float, align 4, addrspace(5)
  %this.addr = alloca ptr, align 8, addrspace(5)
  %well.addr = alloca ptr, align 8, addrspace(5)
  %retval.ascast = addrspacecast ptr addrspace(5) %retval to ptr
  %this.addr.ascast = addrspacecast ptr addrspace(5) %this.addr to ptr
  %well.addr.ascast = addrspacecast ptr addrspace(5) %well.addr to ptr
  store ptr %this, ptr %this.addr.ascast, align 8
  store ptr %well, ptr %well.addr.ascast, align 8
  %this1 = load ptr, ptr %this.addr.ascast, align 8
  %0 = load ptr, ptr %well.addr.ascast, align 8, !nonnull !6, !align !7
  %depth = getelementptr inbounds nuw %struct.Well, ptr %0, i32 0, i32 2
  %1 = load float, ptr %depth, align 4
  %mass = getelementptr inbounds nuw %struct.Particle, ptr %this1, i32 0, i32 4
  %2 = load float, ptr %mass, align 4
  %mul = fmul contract float %1, %2
  %3 = load ptr, ptr %well.addr.ascast, align 8, !nonnull !6, !align !7
  %x = getelementptr inbounds nuw %struct.Well, ptr %3, i32 0, i32 0
  %4 = load float, ptr %x, align 4
  %x2 = getelementptr inbounds nuw %struct.Particle, ptr %this1, i32 0, i32 0
  %5 = load float, ptr %x2, align 4
  %sub = fsub contract float %4, %5
  %div = fdiv contract float %mul, %sub
  ret float %div
}
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #2
declare noundef align 4 ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr() #2
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #2
attributes #0 = { convergent mustprogress noinline norecurse nounwind optnone "amdgpu-flat-work-group-size"="1,1024" "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" "uniform-work-group-size"="true" }
attributes #1 = { convergent mustprogress noinline nounwind optnone "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" }
attributes #2 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { convergent nounwind }
!llvm.module.flags = !{!0, !1, !2, !3, !4}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 600}
!1 = !{i32 1, !"amdgpu_printf_kind", !"hostcall"}
!2 = !{i32 1, !"wchar_size", i32 4}
!3 = !{i32 8, !"PIC Level", i32 2}
!4 = !{i32 7, !"frame-pointer", i32 2}
!5 = !{i16 1, i16 1025}
!6 = !{}
!7 = !{i64 4}
!8 = distinct !{!8, !9}
!9 = !{!"llvm.loop.mustprogress"}
