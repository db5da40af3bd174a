source_filename = "particles.hip"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"
%struct.Particle = type { float, float, float, float, float }
%struct.Well = type { float, float, float }
@__hip_cuid_ = addrspace(1) global i8 0
@llvm.compiler.used = appending addrspace(1) global [1 x ptr] [ptr addrspacecast (ptr addrspace(1) @__hip_cuid_ to ptr)], section "llvm.metadata"
define protected amdgpu_kernel void @move(ptr addrspace(1) noundef captures(none) %particles.coerce, ptr addrspace(1) noundef readonly captures(none) %wells.coerce, ptr addrspace(1) noundef writeonly captures(none) %pulls.coerce, i32 noundef %last) local_unnamed_addr #0 {
entry:
  %0 = tail call noundef i32 @llvm.amdgcn.workgroup.id.x()
  %1 = tail call align 8 dereferenceable(256) ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %2 = getelementptr inbounds nuw i8, ptr addrspace(4) %1, i64 12
  %3 = load i16, ptr addrspace(4) %2, align 4, !range !4, !invariant.load !5, !noundef !5
  %conv.i = zext nneg i16 %3 to i32
  %mul = mul i32 %0, %conv.i
  %4 = tail call noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x()
  %add = add i32 %mul, %4
  %idxprom = sext i32 %add to i64
  %arrayidx = getelementptr inbounds %struct.Particle, ptr addrspace(1) %particles.coerce, i64 %idxprom
  %mass.i = getelementptr inbounds nuw i8, ptr addrspace(1) %arrayidx, i64 16
  %5 = load float, ptr addrspace(1) %mass.i, align 4
  %6 = load float, ptr addrspace(1) %arrayidx, align 4
  br label %for.body
for.cond.cleanup:                                 ; preds = %for.body
  %speed_x = getelementptr inbounds nuw i8, ptr addrspace(1) %arrayidx, i64 8
  %7 = load float, ptr addrspace(1) %speed_x, align 4
  %add10 = fadd contract float %add9, %7
  store float %add10, ptr addrspace(1) %speed_x, align 4
  %sub = sub nsw i32 %last, %add
  %idxprom11 = sext i32 %sub to i64
  %arrayidx12 = getelementptr inbounds float, ptr addrspace(1) %pulls.coerce, i64 %idxprom11
  store float %add9, ptr addrspace(1) %arrayidx12, align 4
  ret void
for.body:                                         ; preds = %for.body, %entry
  %well.020 = phi i32 [ 23, %entry ], [ %dec, %for.body ]
  %total.019 = phi float [ 0.000000e+00, %entry ], [ %add9, %for.body ]
  %idxprom6 = zext nneg i32 %well.020 to i64
  %arrayidx7 = getelementptr inbounds nuw %struct.Well, ptr addrspace(1) %wells.coerce, i64 %idxprom6
  %depth.i = getelementptr inbounds nuw i8, ptr addrspace(1) %arrayidx7, i64 8
  %8 = load float, ptr addrspace(1) %depth.i, align 4
  %mul.i = fmul contract float %8, %5
  %9 = load float, ptr addrspace(1) %arrayidx7, align 4
  %sub.i = fsub contract float %9, %6
  %div.i = fdiv contract float %mul.i, %sub.i
  %add9 = fadd contract float %total.019, %div.i
  %dec = add nsw i32 %well.020, -1
  %cmp.not = icmp eq i32 %well.020, 0
  br i1 %cmp.not, label %for.cond.cleanup, label %for.body, !llvm.loop !6
}
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #1
declare noundef align 4 ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr() #1
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1
attributes #0 = { mustprogress nofree norecurse nosync nounwind memory(argmem: readwrite) "amdgpu-agpr-alloc"="0" "amdgpu-flat-work-group-size"="1,1024" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" "uniform-work-group-size"="true" }
attributes #1 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
!llvm.module.flags = !{!0, !1, !2, !3}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 600}
!1 = !{i32 1, !"amdgpu_printf_kind", !"hostcall"}
!2 = !{i32 1, !"wchar_size", i32 4}
!3 = !{i32 8, !"PIC Level", i32 2}
!4 = !{i16 1, i16 1025}
!5 = !{}
!6 = distinct !{!6, !7, !8}
!7 = !{!"llvm.loop.mustprogress"}
!8 = !{!"llvm.loop.unroll.disable"}
