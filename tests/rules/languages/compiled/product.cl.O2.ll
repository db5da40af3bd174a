source_filename = "product.cl"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"
@product.rows = internal unnamed_addr addrspace(3) global [16 x [16 x float]] undef, align 4
@product.columns = internal unnamed_addr addrspace(3) global [16 x [17 x float]] undef, align 4
define protected amdgpu_kernel void @product(ptr addrspace(1) noundef readonly align 4 captures(none) %first, ptr addrspace(1) noundef readonly align 4 captures(none) %second, ptr addrspace(1) noundef writeonly align 4 captures(none) %result) local_unnamed_addr #0 {
entry:
  %call.i = tail call i64 @_Z12get_local_idj(i32 noundef 0) #4
  %conv.i = trunc i64 %call.i to i32
  %call1.i = tail call i64 @_Z12get_local_idj(i32 noundef 1) #4
  %conv2.i = trunc i64 %call1.i to i32
  %call3.i = tail call i64 @_Z13get_global_idj(i32 noundef 0) #4
  %conv4.i = trunc i64 %call3.i to i32
  %call5.i = tail call i64 @_Z13get_global_idj(i32 noundef 1) #4
  %conv6.i = trunc i64 %call5.i to i32
  %mul.i = mul nsw i32 %conv6.i, 192
  %add.i = add i32 %mul.i, %conv.i
  %arrayidx10.i = getelementptr inbounds [16 x float], ptr addrspace(3) @product.rows, i32 %conv2.i
  %arrayidx12.i = getelementptr inbounds float, ptr addrspace(3) %arrayidx10.i, i32 %conv.i
  %mul.i2 = mul nsw i32 %conv4.i, 192
  %add13.i = add i32 %mul.i2, %conv2.i
  %arrayidx18.i = getelementptr inbounds [17 x float], ptr addrspace(3) @product.columns, i32 %conv.i
  %arrayidx20.i = getelementptr inbounds float, ptr addrspace(3) %arrayidx18.i, i32 %conv2.i
  br label %for.body.i
for.body.i:                                       ; preds = %for.cond.cleanup24.i, %entry
  %start.0.i9 = phi i32 [ 0, %entry ], [ %add35.i, %for.cond.cleanup24.i ]
  %sum.0.i8 = phi float [ 0.000000e+00, %entry ], [ %4, %for.cond.cleanup24.i ]
  %add.i1 = add i32 %add.i, %start.0.i9
  %idxprom.i = sext i32 %add.i1 to i64
  %arrayidx.i = getelementptr inbounds float, ptr addrspace(1) %first, i64 %idxprom.i
  %0 = load float, ptr addrspace(1) %arrayidx.i, align 4
  store float %0, ptr addrspace(3) %arrayidx12.i, align 4
  %add.i3 = add i32 %add13.i, %start.0.i9
  %idxprom15.i = sext i32 %add.i3 to i64
  %arrayidx16.i = getelementptr inbounds float, ptr addrspace(1) %second, i64 %idxprom15.i
  %1 = load float, ptr addrspace(1) %arrayidx16.i, align 4
  store float %1, ptr addrspace(3) %arrayidx20.i, align 4
  tail call void @_Z7barrierj(i32 noundef 1) #5
  br label %for.body25.i
for.cond.cleanup24.i:                             ; preds = %for.body25.i
  tail call void @_Z7barrierj(i32 noundef 1) #5
  %add35.i = add nuw nsw i32 %start.0.i9, 16
  %cmp.i = icmp samesign ult i32 %start.0.i9, 176
  br i1 %cmp.i, label %for.body.i, label %__clang_ocl_kern_imp_product.exit, !llvm.loop !4
for.body25.i:                                     ; preds = %for.body25.i, %for.body.i
  %k.0.i7 = phi i32 [ 0, %for.body.i ], [ %inc.i, %for.body25.i ]
  %sum.1.i6 = phi float [ %sum.0.i8, %for.body.i ], [ %4, %for.body25.i ]
  %arrayidx29.i = getelementptr inbounds nuw float, ptr addrspace(3) %arrayidx10.i, i32 %k.0.i7
  %2 = load float, ptr addrspace(3) %arrayidx29.i, align 4
  %arrayidx33.i = getelementptr inbounds nuw float, ptr addrspace(3) %arrayidx18.i, i32 %k.0.i7
  %3 = load float, ptr addrspace(3) %arrayidx33.i, align 4
  %4 = tail call float @llvm.fmuladd.f32(float %2, float %3, float %sum.1.i6)
  %inc.i = add nuw nsw i32 %k.0.i7, 1
  %exitcond.not = icmp eq i32 %inc.i, 16
  br i1 %exitcond.not, label %for.cond.cleanup24.i, label %for.body25.i, !llvm.loop !6
__clang_ocl_kern_imp_product.exit:                ; preds = %for.cond.cleanup24.i
  %mul.i4 = mul i64 %call5.i, 192
  %add.i5 = add i64 %mul.i4, %call3.i
  %sext = shl i64 %add.i5, 32
  %5 = ashr exact i64 %sext, 30
  %arrayidx39.i = getelementptr inbounds i8, ptr addrspace(1) %result, i64 %5
  store float %4, ptr addrspace(1) %arrayidx39.i, align 4
  ret void
}
declare hidden i64 @_Z12get_local_idj(i32 noundef) local_unnamed_addr #1
declare hidden i64 @_Z13get_global_idj(i32 noundef) local_unnamed_addr #1
declare hidden void @_Z7barrierj(i32 noundef) local_unnamed_addr #2
declare float @llvm.fmuladd.f32(float, float, float) #3
attributes #0 = { convergent norecurse nounwind "amdgpu-flat-work-group-size"="1,256" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" "uniform-work-group-size"="true" }
attributes #1 = { convergent mustprogress nofree nounwind willreturn memory(none) "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" "uniform-work-group-size"="false" }
attributes #2 = { convergent nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" "uniform-work-group-size"="false" }
attributes #3 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #4 = { convergent nounwind willreturn memory(none) }
attributes #5 = { convergent nounwind }
!llvm.module.flags = !{!0, !1, !2}
!opencl.ocl.version = !{!3}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 600}
!1 = !{i32 1, !"wchar_size", i32 4}
!2 = !{i32 8, !"PIC Level", i32 2}
!3 = !{i32 1, i32 2}
!4 = distinct !{!4, !5}
!5 = !{!"llvm.loop.unroll.disable"}
!6 = distinct !{!6, !5}
