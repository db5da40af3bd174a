source_filename = "reduce.cl"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"
@reduce.partial = internal unnamed_addr addrspace(3) global [256 x float] undef, align 4
define protected amdgpu_kernel void @reduce(ptr addrspace(1) noundef readonly align 4 captures(none) %terms, ptr addrspace(1) noundef writeonly align 4 captures(none) %totals) local_unnamed_addr #0 {
entry:
  br label %for.body.i
for.cond.cleanup.i:                               ; preds = %for.body.i
  %call.i = tail call i64 @_Z12get_local_idj(i32 noundef 0) #3
  %conv.i = trunc i64 %call.i to i32
  %arrayidx4.i = getelementptr float, ptr addrspace(3) @reduce.partial, i32 %conv.i
  store float %add.i, ptr addrspace(3) %arrayidx4.i, align 4
  br label %for.body9.i
for.body.i:                                       ; preds = %for.body.i, %entry
  %k.0.i3 = phi i32 [ 0, %entry ], [ %inc.i, %for.body.i ]
  %sum.i.02 = phi float [ 0.000000e+00, %entry ], [ %add.i, %for.body.i ]
  %call2.i = tail call i64 @_Z13get_global_idj(i32 noundef 0) #3
  %conv3.i = zext nneg i32 %k.0.i3 to i64
  %.idx.i = mul i64 %call2.i, 24
  %0 = getelementptr i8, ptr addrspace(1) %terms, i64 %.idx.i
  %arrayidx.i = getelementptr float, ptr addrspace(1) %0, i64 %conv3.i
  %1 = load float, ptr addrspace(1) %arrayidx.i, align 4
  %add.i = fadd float %sum.i.02, %1
  %inc.i = add nuw nsw i32 %k.0.i3, 1
  %exitcond.not = icmp eq i32 %inc.i, 6
  br i1 %exitcond.not, label %for.cond.cleanup.i, label %for.body.i, !llvm.loop !4
for.cond.cleanup8.i:                              ; preds = %for.inc18.i
  tail call void @_Z7barrierj(i32 noundef 1) #4
  %cmp20.i = icmp eq i32 %conv.i, 255
  br i1 %cmp20.i, label %if.then22.i, label %__clang_ocl_kern_imp_reduce.exit
for.body9.i:                                      ; preds = %for.inc18.i, %for.cond.cleanup.i
  %reach.0.i4 = phi i32 [ 128, %for.cond.cleanup.i ], [ %shr.i, %for.inc18.i ]
  tail call void @_Z7barrierj(i32 noundef 1) #4
  %cmp10.i = icmp ugt i32 %reach.0.i4, %conv.i
  br i1 %cmp10.i, label %if.then.i, label %for.inc18.i
if.then.i:                                        ; preds = %for.body9.i
  %gep = getelementptr float, ptr addrspace(3) %arrayidx4.i, i32 %reach.0.i4
  %2 = load float, ptr addrspace(3) %gep, align 4
  %3 = load float, ptr addrspace(3) %arrayidx4.i, align 4
  %add17.i = fadd float %2, %3
  store float %add17.i, ptr addrspace(3) %arrayidx4.i, align 4
  br label %for.inc18.i
for.inc18.i:                                      ; preds = %if.then.i, %for.body9.i
  %shr.i = lshr i32 %reach.0.i4, 1
  %cmp6.not.i = icmp eq i32 %shr.i, 0
  br i1 %cmp6.not.i, label %for.cond.cleanup8.i, label %for.body9.i, !llvm.loop !6
if.then22.i:                                      ; preds = %for.cond.cleanup8.i
  %4 = load float, ptr addrspace(3) @reduce.partial, align 4
  %call23.i = tail call i64 @_Z12get_group_idj(i32 noundef 0) #3
  %arrayidx24.i = getelementptr inbounds nuw float, ptr addrspace(1) %totals, i64 %call23.i
  store float %4, ptr addrspace(1) %arrayidx24.i, align 4
  br label %__clang_ocl_kern_imp_reduce.exit
__clang_ocl_kern_imp_reduce.exit:                 ; preds = %if.then22.i, %for.cond.cleanup8.i
  ret void
}
declare hidden i64 @_Z12get_local_idj(i32 noundef) local_unnamed_addr #1
declare hidden i64 @_Z13get_global_idj(i32 noundef) local_unnamed_addr #1
declare hidden void @_Z7barrierj(i32 noundef) local_unnamed_addr #2
declare hidden i64 @_Z12get_group_idj(i32 noundef) local_unnamed_addr #1
attributes #0 = { convergent norecurse nounwind "amdgpu-flat-work-group-size"="1,256" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" "uniform-work-group-size"="true" }
attributes #1 = { convergent mustprogress nofree nounwind willreturn memory(none) "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" "uniform-work-group-size"="false" }
attributes #2 = { convergent nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" "uniform-work-group-size"="false" }
attributes #3 = { convergent nounwind willreturn memory(none) }
attributes #4 = { convergent nounwind }
!llvm.module.flags = !{!0, !1, !2}
!opencl.ocl.version = !{!3}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 600}
!1 = !{i32 1, !"wchar_size", i32 4}
!2 = !{i32 8, !"PIC Level", i32 2}
!3 = !{i32 1, i32 2}
!4 = distinct !{!4, !5}
!5 = !{!"llvm.loop.unroll.disable"}
!6 = distinct !{!6, !5}
