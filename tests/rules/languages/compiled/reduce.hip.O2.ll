source_filename = "reduce.hip"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"
@_ZZ6reduceE7partial = internal unnamed_addr addrspace(3) global [256 x float] undef, align 16
@__hip_cuid_ = addrspace(1) global i8 0
@llvm.compiler.used = appending addrspace(1) global [1 x ptr] [ptr addrspacecast (ptr addrspace(1) @__hip_cuid_ to ptr)], section "llvm.metadata"
define protected amdgpu_kernel void @reduce(ptr addrspace(1) noundef readonly captures(none) %terms.coerce, ptr addrspace(1) noundef writeonly captures(none) %totals.coerce) local_unnamed_addr #0 {
entry:
  %0 = tail call noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x()
  %1 = tail call noundef i32 @llvm.amdgcn.workgroup.id.x()
  %2 = tail call align 8 dereferenceable(256) ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %3 = getelementptr inbounds nuw i8, ptr addrspace(4) %2, i64 12
  %4 = load i16, ptr addrspace(4) %3, align 4, !range !4, !invariant.load !5, !noundef !5
  %conv.i = zext nneg i16 %4 to i32
  %mul = mul i32 %1, %conv.i
  %add = add i32 %mul, %0
  %mul5 = mul i32 %add, 6
  br label %for.body
for.cond.cleanup:                                 ; preds = %for.body
  %arrayidx8 = getelementptr inbounds nuw float, ptr addrspace(3) @_ZZ6reduceE7partial, i32 %0
  store float %add.i, ptr addrspace(3) %arrayidx8, align 4
  br label %for.body13
for.body:                                         ; preds = %for.body, %entry
  %k.041 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %sum.040 = phi float [ 0.000000e+00, %entry ], [ %add.i, %for.body ]
  %add6 = add i32 %mul5, %k.041
  %idxprom = zext i32 %add6 to i64
  %arrayidx = getelementptr inbounds nuw float, ptr addrspace(1) %terms.coerce, i64 %idxprom
  %5 = load float, ptr addrspace(1) %arrayidx, align 4
  %add.i = fadd contract float %sum.040, %5
  %inc = add nuw nsw i32 %k.041, 1
  %exitcond.not = icmp eq i32 %inc, 6
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body, !llvm.loop !6
for.cond.cleanup11:                               ; preds = %for.inc21
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %cmp23 = icmp eq i32 %0, 255
  br i1 %cmp23, label %if.then24, label %if.end28
for.body13:                                       ; preds = %for.inc21, %for.cond.cleanup
  %reach.042 = phi i32 [ 128, %for.cond.cleanup ], [ %shr, %for.inc21 ]
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %cmp14 = icmp samesign ult i32 %0, %reach.042
  br i1 %cmp14, label %if.then, label %for.inc21
if.then:                                          ; preds = %for.body13
  %arrayidx17 = getelementptr inbounds nuw float, ptr addrspace(3) %arrayidx8, i32 %reach.042
  %6 = load float, ptr addrspace(3) %arrayidx17, align 4
  %7 = load float, ptr addrspace(3) %arrayidx8, align 4
  %add20 = fadd contract float %6, %7
  store float %add20, ptr addrspace(3) %arrayidx8, align 4
  br label %for.inc21
for.inc21:                                        ; preds = %if.then, %for.body13
  %shr = lshr i32 %reach.042, 1
  %cmp10.not = icmp eq i32 %shr, 0
  br i1 %cmp10.not, label %for.cond.cleanup11, label %for.body13, !llvm.loop !9
if.then24:                                        ; preds = %for.cond.cleanup11
  %idxprom26 = zext i32 %1 to i64
  %arrayidx27 = getelementptr inbounds nuw float, ptr addrspace(1) %totals.coerce, i64 %idxprom26
  %8 = load float, ptr addrspace(3) @_ZZ6reduceE7partial, align 16
  store float %8, ptr addrspace(1) %arrayidx27, align 4
  br label %if.end28
if.end28:                                         ; preds = %if.then24, %for.cond.cleanup11
  ret void
}
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #1
declare noundef align 4 ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr() #1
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
