source_filename = "reduce.hip"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"
%struct.threadIdx_t = type { i8 }
%struct.blockIdx_t = type { i8 }
%struct.blockDim_t = type { i8 }
@_ZZ6reduceE7partial = internal addrspace(3) global [256 x float] undef, align 16
@threadIdx = extern_weak dso_local protected addrspace(1) global %struct.threadIdx_t, align 1
@blockIdx = extern_weak dso_local protected addrspace(1) global %struct.blockIdx_t, align 1
@blockDim = extern_weak dso_local protected addrspace(1) global %struct.blockDim_t, align 1
@.str = private unnamed_addr addrspace(4) constant [10 x i8] c"workgroup\00", align 1
@__hip_cuid_ = addrspace(1) global i8 0
@llvm.compiler.used = appending addrspace(1) global [1 x ptr] [ptr addrspacecast (ptr addrspace(1) @__hip_cuid_ to ptr)], section "llvm.metadata"
define protected amdgpu_kernel void @reduce(ptr addrspace(1) noundef %terms.coerce, ptr addrspace(1) noundef %totals.coerce) #0 {
entry:
  %retval.i31 = alloca i32, align 4, addrspace(5)
  %retval.i29 = alloca i32, align 4, addrspace(5)
  %retval.i27 = alloca i32, align 4, addrspace(5)
  %retval.i = alloca i32, align 4, addrspace(5)
  %terms = alloca ptr, align 8, addrspace(5)
  %totals = alloca ptr, align 8, addrspace(5)
  %terms.addr = alloca ptr, align 8, addrspace(5)
  %totals.addr = alloca ptr, align 8, addrspace(5)
  %own = alloca i32, align 4, addrspace(5)
  %sum = alloca float, align 4, addrspace(5)
  %k = alloca i32, align 4, addrspace(5)
  %reach = alloca i32, align 4, addrspace(5)
  %terms.ascast = addrspacecast ptr addrspace(5) %terms to ptr
  %totals.ascast = addrspacecast ptr addrspace(5) %totals to ptr
  %terms.addr.ascast = addrspacecast ptr addrspace(5) %terms.addr to ptr
  %totals.addr.ascast = addrspacecast ptr addrspace(5) %totals.addr to ptr
  %own.ascast = addrspacecast ptr addrspace(5) %own to ptr
  %sum.ascast = addrspacecast ptr addrspace(5) %sum to ptr
  %k.ascast = addrspacecast ptr addrspace(5) %k to ptr
  %reach.ascast = addrspacecast ptr addrspace(5) %reach to ptr
  store ptr addrspace(1) %terms.coerce, ptr %terms.ascast, align 8
  %terms1 = load ptr, ptr %terms.ascast, align 8
  store ptr addrspace(1) %totals.coerce, ptr %totals.ascast, align 8
  %totals2 = load ptr, ptr %totals.ascast, align 8
  store ptr %terms1, ptr %terms.addr.ascast, align 8
  store ptr %totals2, ptr %totals.addr.ascast, align 8
  %retval.ascast.i = addrspacecast ptr addrspace(5) %retval.i to ptr
  %0 = call noundef i32 @llvm.amdgcn.workitem.id.x()
  store i32 %0, ptr %own.ascast, align 4
  store float 0.000000e+00, ptr %sum.ascast, align 4
  store i32 0, ptr %k.ascast, align 4
  br label %for.cond
for.cond:                                         ; preds = %for.inc, %entry
  %1 = load i32, ptr %k.ascast, align 4
  %cmp = icmp ult i32 %1, 6
  br i1 %cmp, label %for.body, label %for.end
for.body:                                         ; preds = %for.cond
  %2 = load ptr, ptr %terms.addr.ascast, align 8
  %retval.ascast.i30 = addrspacecast ptr addrspace(5) %retval.i29 to ptr
  %3 = call noundef i32 @llvm.amdgcn.workgroup.id.x()
  %retval.ascast.i32 = addrspacecast ptr addrspace(5) %retval.i31 to ptr
  %4 = call align 8 dereferenceable(256) ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %5 = getelementptr i8, ptr addrspace(4) %4, i32 12
  %6 = load i16, ptr addrspace(4) %5, align 2, !range !5, !invariant.load !6, !noundef !6
  %conv.i = zext i16 %6 to i32
  %mul = mul i32 %3, %conv.i
  %7 = load i32, ptr %own.ascast, align 4
  %add = add i32 %mul, %7
  %mul5 = mul i32 %add, 6
  %8 = load i32, ptr %k.ascast, align 4
  %add6 = add i32 %mul5, %8
  %idxprom = zext i32 %add6 to i64
  %arrayidx = getelementptr inbounds nuw float, ptr %2, i64 %idxprom
  %9 = load float, ptr %arrayidx, align 4
  call void @_ZL6add_toRff(ptr noundef nonnull align 4 dereferenceable(4) %sum.ascast, float noundef %9) #4
  br label %for.inc
for.inc:                                          ; preds = %for.body
  %10 = load i32, ptr %k.ascast, align 4
  %inc = add i32 %10, 1
  store i32 %inc, ptr %k.ascast, align 4
  br label %for.cond, !llvm.loop !7
for.end:                                          ; preds = %for.cond
  %11 = load float, ptr %sum.ascast, align 4
  %12 = load i32, ptr %own.ascast, align 4
  %idxprom7 = zext i32 %12 to i64
  %arrayidx8 = getelementptr inbounds nuw [256 x float], ptr addrspacecast (ptr addrspace(3) @_ZZ6reduceE7partial to ptr), i64 0, i64 %idxprom7
  store float %11, ptr %arrayidx8, align 4
  store i32 128, ptr %reach.ascast, align 4
  br label %for.cond9
for.cond9:                                        ; preds = %for.inc19, %for.end
  %13 = load i32, ptr %reach.ascast, align 4
  %cmp10 = icmp ugt i32 %13, 0
  br i1 %cmp10, label %for.body11, label %for.end20
for.body11:                                       ; preds = %for.cond9
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %14 = load i32, ptr %own.ascast, align 4
  %15 = load i32, ptr %reach.ascast, align 4
  %cmp12 = icmp ult i32 %14, %15
  br i1 %cmp12, label %if.then, label %if.end
if.then:                                          ; preds = %for.body11
  %16 = load i32, ptr %own.ascast, align 4
  %17 = load i32, ptr %reach.ascast, align 4
  %add13 = add i32 %16, %17
  %idxprom14 = zext i32 %add13 to i64
  %arrayidx15 = getelementptr inbounds nuw [256 x float], ptr addrspacecast (ptr addrspace(3) @_ZZ6reduceE7partial to ptr), i64 0, i64 %idxprom14
  %18 = load float, ptr %arrayidx15, align 4
  %19 = load i32, ptr %own.ascast, align 4
  %idxprom16 = zext i32 %19 to i64
  %arrayidx17 = getelementptr inbounds nuw [256 x float], ptr addrspacecast (ptr addrspace(3) @_ZZ6reduceE7partial to ptr), i64 0, i64 %idxprom16
  %20 = load float, ptr %arrayidx17, align 4
  %add18 = fadd contract float %20, %18
  store float %add18, ptr %arrayidx17, align 4
  br label %if.end
if.end:                                           ; preds = %if.then, %for.body11
  br label %for.inc19
for.inc19:                                        ; preds = %if.end
  %21 = load i32, ptr %reach.ascast, align 4
  %shr = lshr i32 %21, 1
  store i32 %shr, ptr %reach.ascast, align 4
  br label %for.cond9, !llvm.loop !9
for.end20:                                        ; preds = %for.cond9
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %22 = load i32, ptr %own.ascast, align 4
  %cmp21 = icmp eq i32 %22, 255
  br i1 %cmp21, label %if.then22, label %if.end26
if.then22:                                        ; preds = %for.end20
  %23 = load float, ptr addrspacecast (ptr addrspace(3) @_ZZ6reduceE7partial to ptr), align 16
  %24 = load ptr, ptr %totals.addr.ascast, align 8
  %retval.ascast.i28 = addrspacecast ptr addrspace(5) %retval.i27 to ptr
  %25 = call noundef i32 @llvm.amdgcn.workgroup.id.x()
  %idxprom24 = zext i32 %25 to i64
  %arrayidx25 = getelementptr inbounds nuw float, ptr %24, i64 %idxprom24
  store float %23, ptr %arrayidx25, align 4
  br label %if.end26
if.end26:                                         ; preds = %if.then22, %for.end20
  ret void
}
define internal void @_ZL6add_toRff(ptr noundef nonnull align 4 dereferenceable(4) %sum, float noundef %term) #1 {
entry:
  %sum.addr = alloca ptr, align 8, addrspace(5)
  %term.addr = alloca float, align 4, addrspace(5)
  %sum.addr.ascast = addrspacecast ptr addrspace(5) %sum.addr to ptr
  %term.addr.ascast = addrspacecast ptr addrspace(5) %term.addr to ptr
  store ptr %sum, ptr %sum.addr.ascast, align 8
  store float %term, ptr %term.addr.ascast, align 4
  %0 = load float, ptr %term.addr.ascast, align 4
  %1 = load ptr, ptr %sum.addr.ascast, align 8, !nonnull !6, !align !10
  %2 = load float, ptr %1, align 4
  %add = fadd contract float %2, %0
  store float %add, ptr %1, align 4
  ret void
}
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #2
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #2
declare noundef align 4 ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr() #2
declare void @llvm.amdgcn.s.barrier() #3
attributes #0 = { convergent mustprogress noinline norecurse nounwind optnone "amdgpu-flat-work-group-size"="1,1024" "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" "uniform-work-group-size"="true" }
attributes #1 = { convergent mustprogress noinline nounwind optnone "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" }
attributes #2 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { convergent nocallback nofree nounwind willreturn }
attributes #4 = { convergent nounwind }
!llvm.module.flags = !{!0, !1, !2, !3, !4}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 600}
!1 = !{i32 1, !"amdgpu_printf_kind", !"hostcall"}
!2 = !{i32 1, !"wchar_size", i32 4}
!3 = !{i32 8, !"PIC Level", i32 2}
!4 = !{i32 7, !"frame-pointer", i32 2}
!5 = !{i16 1, i16 1025}
!6 = !{}
!7 = distinct !{!7, !8}
!8 = !{!"llvm.loop.mustprogress"}
!9 = distinct !{!9, !8}
!10 = !{i64 4}
