source_filename = "transpose.hip"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"
@_ZZ9transposeE4tile = internal unnamed_addr addrspace(3) global [32 x [33 x float]] undef, align 16
@__hip_cuid_ = addrspace(1) global i8 0
@llvm.compiler.used = appending addrspace(1) global [1 x ptr] [ptr addrspacecast (ptr addrspace(1) @__hip_cuid_ to ptr)], section "llvm.metadata"
define protected amdgpu_kernel void @transpose(ptr addrspace(1) noundef readonly captures(none) %source.coerce, ptr addrspace(1) noundef writeonly captures(none) %result.coerce, i32 noundef %width) local_unnamed_addr #0 {
entry:
  %0 = tail call noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x()
  %1 = tail call noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.y()
  %2 = tail call noundef i32 @llvm.amdgcn.workgroup.id.x()
  %mul = shl i32 %2, 5
  %3 = tail call noundef i32 @llvm.amdgcn.workgroup.id.y()
  %mul6 = shl i32 %3, 5
  %add = add nsw i32 %mul6, %1
  %add9 = add i32 %mul, %0
  %4 = getelementptr inbounds nuw [33 x float], ptr addrspace(3) @_ZZ9transposeE4tile, i32 %1
  %invariant.gep = getelementptr inbounds nuw float, ptr addrspace(3) %4, i32 %0
  br label %for.body
for.cond.cleanup:                                 ; preds = %for.body
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %arrayidx24 = getelementptr inbounds nuw [33 x float], ptr addrspace(3) @_ZZ9transposeE4tile, i32 %0
  %5 = getelementptr inbounds nuw float, ptr addrspace(3) %arrayidx24, i32 %1
  %add28 = add nsw i32 %mul, %1
  %add31 = add i32 %mul6, %0
  br label %for.body22
for.body:                                         ; preds = %for.body, %entry
  %row.053 = phi i32 [ 0, %entry ], [ %add16, %for.body ]
  %add7 = add nsw i32 %add, %row.053
  %mul8 = mul nsw i32 %add7, %width
  %add10 = add i32 %add9, %mul8
  %idxprom = sext i32 %add10 to i64
  %arrayidx = getelementptr inbounds float, ptr addrspace(1) %source.coerce, i64 %idxprom
  %6 = load float, ptr addrspace(1) %arrayidx, align 4
  %gep = getelementptr inbounds nuw [33 x float], ptr addrspace(3) %invariant.gep, i32 %row.053
  store float %6, ptr addrspace(3) %gep, align 4
  %add16 = add nuw nsw i32 %row.053, 8
  %cmp = icmp samesign ult i32 %row.053, 24
  br i1 %cmp, label %for.body, label %for.cond.cleanup, !llvm.loop !4
for.cond.cleanup20:                               ; preds = %for.body22
  ret void
for.body22:                                       ; preds = %for.body22, %for.cond.cleanup
  %row17.054 = phi i32 [ 0, %for.cond.cleanup ], [ %add36, %for.body22 ]
  %arrayidx27 = getelementptr inbounds nuw float, ptr addrspace(3) %5, i32 %row17.054
  %7 = load float, ptr addrspace(3) %arrayidx27, align 4
  %add29 = add nsw i32 %add28, %row17.054
  %mul30 = mul nsw i32 %add29, %width
  %add32 = add i32 %add31, %mul30
  %idxprom33 = sext i32 %add32 to i64
  %arrayidx34 = getelementptr inbounds float, ptr addrspace(1) %result.coerce, i64 %idxprom33
  store float %7, ptr addrspace(1) %arrayidx34, align 4
  %add36 = add nuw nsw i32 %row17.054, 8
  %cmp19 = icmp samesign ult i32 %row17.054, 24
  br i1 %cmp19, label %for.body22, label %for.cond.cleanup20, !llvm.loop !7
}
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.y() #1
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #1
declare noundef i32 @llvm.amdgcn.workgroup.id.y() #1
declare void @llvm.amdgcn.s.barrier() #2
attributes #0 = { convergent mustprogress nofree norecurse nounwind "amdgpu-agpr-alloc"="0" "amdgpu-flat-work-group-size"="1,1024" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" "uniform-work-group-size"="true" }
attributes #1 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { convergent nocallback nofree nounwind willreturn }
!llvm.module.flags = !{!0, !1, !2, !3}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 600}
!1 = !{i32 1, !"amdgpu_printf_kind", !"hostcall"}
!2 = !{i32 1, !"wchar_size", i32 4}
!3 = !{i32 8, !"PIC Level", i32 2}
!4 = distinct !{!4, !5, !6}
!5 = !{!"llvm.loop.mustprogress"}
!6 = !{!"llvm.loop.unroll.disable"}
!7 = distinct !{!7, !5, !6}
