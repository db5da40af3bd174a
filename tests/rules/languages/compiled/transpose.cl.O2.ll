source_filename = "transpose.cl"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"
@transpose.tile = internal unnamed_addr addrspace(3) global [32 x [33 x float]] undef, align 4
define protected amdgpu_kernel void @transpose(ptr addrspace(1) noundef readonly align 4 captures(none) %source, ptr addrspace(1) noundef writeonly align 4 captures(none) %result, i32 noundef %width) local_unnamed_addr #0 {
entry:
  %call.i = tail call i64 @_Z12get_local_idj(i32 noundef 0) #3
  %conv.i = trunc i64 %call.i to i32
  %call1.i = tail call i64 @_Z12get_local_idj(i32 noundef 1) #3
  %conv2.i = trunc i64 %call1.i to i32
  %call3.i = tail call i64 @_Z12get_group_idj(i32 noundef 0) #3
  %call3.tr.i = trunc i64 %call3.i to i32
  %conv4.i = shl i32 %call3.tr.i, 5
  %call5.i = tail call i64 @_Z12get_group_idj(i32 noundef 1) #3
  %call5.tr.i = trunc i64 %call5.i to i32
  %conv7.i = shl i32 %call5.tr.i, 5
  %add.i = add nsw i32 %conv7.i, %conv2.i
  %add11.i = add i32 %conv4.i, %conv.i
  %invariant.gep = getelementptr [33 x float], ptr addrspace(3) @transpose.tile, i32 %conv2.i
  %invariant.gep1 = getelementptr float, ptr addrspace(3) %invariant.gep, i32 %conv.i
  br label %for.body.i
for.cond.cleanup.i:                               ; preds = %for.body.i
  tail call void @_Z7barrierj(i32 noundef 1) #4
  %arrayidx26.i = getelementptr inbounds [33 x float], ptr addrspace(3) @transpose.tile, i32 %conv.i
  %invariant.gep4 = getelementptr float, ptr addrspace(3) %arrayidx26.i, i32 %conv2.i
  %add30.i = add nsw i32 %conv4.i, %conv2.i
  %add33.i = add i32 %conv7.i, %conv.i
  br label %for.body24.i
for.body.i:                                       ; preds = %for.body.i, %entry
  %row.0.i3 = phi i32 [ 0, %entry ], [ %add18.i, %for.body.i ]
  %add9.i = add nsw i32 %add.i, %row.0.i3
  %mul10.i = mul nsw i32 %add9.i, %width
  %add12.i = add i32 %add11.i, %mul10.i
  %idxprom.i = sext i32 %add12.i to i64
  %arrayidx.i = getelementptr inbounds float, ptr addrspace(1) %source, i64 %idxprom.i
  %0 = load float, ptr addrspace(1) %arrayidx.i, align 4, !amdgpu.noclobber !4
  %gep2 = getelementptr [33 x float], ptr addrspace(3) %invariant.gep1, i32 %row.0.i3
  store float %0, ptr addrspace(3) %gep2, align 4
  %add18.i = add nuw nsw i32 %row.0.i3, 8
  %cmp.i = icmp samesign ult i32 %row.0.i3, 24
  br i1 %cmp.i, label %for.body.i, label %for.cond.cleanup.i, !llvm.loop !5
for.body24.i:                                     ; preds = %for.body24.i, %for.cond.cleanup.i
  %row19.0.i5 = phi i32 [ 0, %for.cond.cleanup.i ], [ %add38.i, %for.body24.i ]
  %gep = getelementptr float, ptr addrspace(3) %invariant.gep4, i32 %row19.0.i5
  %1 = load float, ptr addrspace(3) %gep, align 4
  %add31.i = add nsw i32 %add30.i, %row19.0.i5
  %mul32.i = mul nsw i32 %add31.i, %width
  %add34.i = add i32 %add33.i, %mul32.i
  %idxprom35.i = sext i32 %add34.i to i64
  %arrayidx36.i = getelementptr inbounds float, ptr addrspace(1) %result, i64 %idxprom35.i
  store float %1, ptr addrspace(1) %arrayidx36.i, align 4
  %add38.i = add nuw nsw i32 %row19.0.i5, 8
  %cmp21.i = icmp samesign ult i32 %row19.0.i5, 24
  br i1 %cmp21.i, label %for.body24.i, label %__clang_ocl_kern_imp_transpose.exit, !llvm.loop !7
__clang_ocl_kern_imp_transpose.exit:              ; preds = %for.body24.i
  ret void
}
declare hidden i64 @_Z12get_local_idj(i32 noundef) local_unnamed_addr #1
declare hidden i64 @_Z12get_group_idj(i32 noundef) local_unnamed_addr #1
declare hidden void @_Z7barrierj(i32 noundef) local_unnamed_addr #2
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
!4 = !{}
!5 = distinct !{!5, !6}
!6 = !{!"llvm.loop.unroll.disable"}
!7 = distinct !{!7, !6}
