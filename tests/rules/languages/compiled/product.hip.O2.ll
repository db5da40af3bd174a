source_filename = "product.hip"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"
@_ZZ7productE4rows = internal unnamed_addr addrspace(3) global [16 x [16 x float]] undef, align 16
@_ZZ7productE7columns = internal unnamed_addr addrspace(3) global [16 x [17 x float]] undef, align 16
@__hip_cuid_ = addrspace(1) global i8 0
@llvm.compiler.used = appending addrspace(1) global [1 x ptr] [ptr addrspacecast (ptr addrspace(1) @__hip_cuid_ to ptr)], section "llvm.metadata"
define protected amdgpu_kernel void @product(ptr addrspace(1) noundef readonly captures(none) %first.coerce, ptr addrspace(1) noundef readonly captures(none) %second.coerce, ptr addrspace(1) noundef writeonly captures(none) %result.coerce) local_unnamed_addr #0 {
entry:
  %0 = tail call noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x()
  %1 = tail call noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.y()
  %2 = tail call noundef i32 @llvm.amdgcn.workgroup.id.x()
  %3 = tail call align 8 dereferenceable(256) ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %4 = getelementptr inbounds nuw i8, ptr addrspace(4) %3, i64 12
  %5 = load i16, ptr addrspace(4) %4, align 4, !range !4, !invariant.load !5, !noundef !5
  %conv.i = zext nneg i16 %5 to i32
  %mul = mul i32 %2, %conv.i
  %add = add i32 %mul, %0
  %6 = tail call noundef i32 @llvm.amdgcn.workgroup.id.y()
  %7 = getelementptr inbounds nuw i8, ptr addrspace(4) %3, i64 14
  %8 = load i16, ptr addrspace(4) %7, align 2, !range !4, !invariant.load !5, !noundef !5
  %conv.i62 = zext nneg i16 %8 to i32
  %mul9 = mul i32 %6, %conv.i62
  %add10 = add i32 %mul9, %1
  %mul.i63 = mul nsw i32 %add10, 192
  %add11 = add i32 %mul.i63, %0
  %arrayidx14 = getelementptr inbounds nuw [16 x float], ptr addrspace(3) @_ZZ7productE4rows, i32 %1
  %arrayidx16 = getelementptr inbounds nuw float, ptr addrspace(3) %arrayidx14, i32 %0
  %mul.i65 = mul nsw i32 %add, 192
  %add17 = add i32 %mul.i65, %1
  %arrayidx22 = getelementptr inbounds nuw [17 x float], ptr addrspace(3) @_ZZ7productE7columns, i32 %0
  %arrayidx24 = getelementptr inbounds nuw float, ptr addrspace(3) %arrayidx22, i32 %1
  br label %for.body
for.cond.cleanup:                                 ; preds = %for.cond.cleanup27
  %add.i = add nsw i32 %mul.i63, %add
  %idxprom43 = sext i32 %add.i to i64
  %arrayidx44 = getelementptr inbounds float, ptr addrspace(1) %result.coerce, i64 %idxprom43
  store float %add38, ptr addrspace(1) %arrayidx44, align 4
  ret void
for.body:                                         ; preds = %for.cond.cleanup27, %entry
  %start.070 = phi i32 [ 0, %entry ], [ %add40, %for.cond.cleanup27 ]
  %sum.069 = phi float [ 0.000000e+00, %entry ], [ %add38, %for.cond.cleanup27 ]
  %add.i64 = add i32 %add11, %start.070
  %idxprom = sext i32 %add.i64 to i64
  %arrayidx = getelementptr inbounds float, ptr addrspace(1) %first.coerce, i64 %idxprom
  %9 = load float, ptr addrspace(1) %arrayidx, align 4
  store float %9, ptr addrspace(3) %arrayidx16, align 4
  %add.i66 = add i32 %add17, %start.070
  %idxprom19 = sext i32 %add.i66 to i64
  %arrayidx20 = getelementptr inbounds float, ptr addrspace(1) %second.coerce, i64 %idxprom19
  %10 = load float, ptr addrspace(1) %arrayidx20, align 4
  store float %10, ptr addrspace(3) %arrayidx24, align 4
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  br label %for.body28
for.cond.cleanup27:                               ; preds = %for.body28
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %add40 = add nuw nsw i32 %start.070, 16
  %cmp = icmp samesign ult i32 %start.070, 176
  br i1 %cmp, label %for.body, label %for.cond.cleanup, !llvm.loop !6
for.body28:                                       ; preds = %for.body28, %for.body
  %k.068 = phi i32 [ 0, %for.body ], [ %inc, %for.body28 ]
  %sum.167 = phi float [ %sum.069, %for.body ], [ %add38, %for.body28 ]
  %arrayidx32 = getelementptr inbounds nuw float, ptr addrspace(3) %arrayidx14, i32 %k.068
  %11 = load float, ptr addrspace(3) %arrayidx32, align 4
  %arrayidx36 = getelementptr inbounds nuw float, ptr addrspace(3) %arrayidx22, i32 %k.068
  %12 = load float, ptr addrspace(3) %arrayidx36, align 4
  %mul37 = fmul contract float %11, %12
  %add38 = fadd contract float %sum.167, %mul37
  %inc = add nuw nsw i32 %k.068, 1
  %exitcond.not = icmp eq i32 %inc, 16
  br i1 %exitcond.not, label %for.cond.cleanup27, label %for.body28, !llvm.loop !9
}
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.y() #1
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #1
declare noundef align 4 ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr() #1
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
!4 = !{i16 1, i16 1025}
!5 = !{}
!6 = distinct !{!6, !7, !8}
!7 = !{!"llvm.loop.mustprogress"}
!8 = !{!"llvm.loop.unroll.disable"}
!9 = distinct !{!9, !7, !8}
