source_filename = "histogram.hip"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"
@_ZZ9histogramE4bins = internal addrspace(3) global [320 x i32] undef, align 16
@__hip_cuid_ = addrspace(1) global i8 0
@llvm.compiler.used = appending addrspace(1) global [1 x ptr] [ptr addrspacecast (ptr addrspace(1) @__hip_cuid_ to ptr)], section "llvm.metadata"
define protected amdgpu_kernel void @histogram(ptr addrspace(1) noundef readonly captures(none) %pixels.coerce, ptr addrspace(1) noundef captures(none) %counts.coerce) local_unnamed_addr #0 {
entry:
  %0 = tail call noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x()
  %invariant.gep = getelementptr inbounds nuw i32, ptr addrspace(3) @_ZZ9histogramE4bins, i32 %0
  br label %for.body
for.cond.cleanup:                                 ; preds = %for.body
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %1 = tail call noundef i32 @llvm.amdgcn.workgroup.id.x()
  %2 = tail call align 8 dereferenceable(256) ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %3 = getelementptr inbounds nuw i8, ptr addrspace(4) %2, i64 12
  %4 = load i16, ptr addrspace(4) %3, align 4, !range !4, !invariant.load !5, !noundef !5
  %conv.i = zext nneg i16 %4 to i32
  %mul5 = mul i32 %1, %conv.i
  %add6 = add i32 %mul5, %0
  br label %do.body
for.body:                                         ; preds = %for.body, %entry
  %part.043 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %.idx = shl nuw nsw i32 %part.043, 8
  %gep = getelementptr inbounds nuw i8, ptr addrspace(3) %invariant.gep, i32 %.idx
  store i32 0, ptr addrspace(3) %gep, align 4
  %inc = add nuw nsw i32 %part.043, 1
  %exitcond.not = icmp eq i32 %inc, 5
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body, !llvm.loop !6
do.body:                                          ; preds = %do.body, %for.cond.cleanup
  %place.sroa.0.0 = phi i32 [ 0, %for.cond.cleanup ], [ %inc14, %do.body ]
  %mul.i = shl nuw nsw i32 %place.sroa.0.0, 12
  %add.i = add i32 %add6, %mul.i
  %mul2.i = mul i32 %add.i, 3
  %add3.i = add i32 %mul2.i, 1
  %idxprom8 = zext i32 %add3.i to i64
  %arrayidx9 = getelementptr inbounds nuw i32, ptr addrspace(1) %pixels.coerce, i64 %idxprom8
  %5 = load i32, ptr addrspace(1) %arrayidx9, align 4
  %rem = urem i32 %5, 320
  %arrayidx11 = getelementptr inbounds nuw i32, ptr addrspace(3) @_ZZ9histogramE4bins, i32 %rem
  %6 = atomicrmw add ptr addrspace(3) %arrayidx11, i32 1 syncscope("agent") monotonic, align 4, !noalias.addrspace !9, !amdgpu.no.fine.grained.memory !5, !amdgpu.no.remote.memory !5
  %inc14 = add nuw nsw i32 %place.sroa.0.0, 1
  %exitcond45.not = icmp eq i32 %inc14, 10
  br i1 %exitcond45.not, label %do.end, label %do.body, !llvm.loop !10
do.end:                                           ; preds = %do.body
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %mul22 = mul nuw nsw i32 %0, 5
  br label %for.body21
for.cond.cleanup19:                               ; preds = %for.body21
  ret void
for.body21:                                       ; preds = %for.body21, %do.end
  %part16.044 = phi i32 [ 0, %do.end ], [ %inc32, %for.body21 ]
  %add23 = add nuw nsw i32 %part16.044, %mul22
  %idxprom24 = zext nneg i32 %add23 to i64
  %arrayidx25 = getelementptr inbounds nuw i32, ptr addrspace(1) %counts.coerce, i64 %idxprom24
  %arrayidx29 = getelementptr inbounds nuw i32, ptr addrspace(3) @_ZZ9histogramE4bins, i32 %add23
  %7 = load i32, ptr addrspace(3) %arrayidx29, align 4
  %8 = atomicrmw add ptr addrspace(1) %arrayidx25, i32 %7 syncscope("agent") monotonic, align 4, !noalias.addrspace !9, !amdgpu.no.fine.grained.memory !5, !amdgpu.no.remote.memory !5
  %inc32 = add nuw nsw i32 %part16.044, 1
  %exitcond46.not = icmp eq i32 %inc32, 5
  br i1 %exitcond46.not, label %for.cond.cleanup19, label %for.body21, !llvm.loop !11
}
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1
declare void @llvm.amdgcn.s.barrier() #2
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #1
declare noundef align 4 ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr() #1
attributes #0 = { convergent mustprogress nofree norecurse nounwind "amdgpu-agpr-alloc"="0" "amdgpu-flat-work-group-size"="1,1024" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" "uniform-work-group-size"="true" }
attributes #1 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { convergent nocallback nofree nounwind willreturn }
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
!9 = !{i32 5, i32 6}
!10 = distinct !{!10, !7, !8}
!11 = distinct !{!11, !7, !8}
