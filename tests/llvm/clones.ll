; ModuleID = 'clones.c'
source_filename = "clones.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

$cloned.resolver = comdat any

@__cpu_model = external dso_local local_unnamed_addr global { i32, i32, i32, [1 x i32] }

@cloned.ifunc = weak_odr dso_local alias void (ptr, ptr, i64), ptr @cloned

@cloned = weak_odr dso_local ifunc void (ptr, ptr, i64), ptr @cloned.resolver

; Function Attrs: nofree nounwind memory(write, argmem: readwrite) uwtable
define dso_local void @cloned.avx512f.0(ptr nocapture noundef readonly %0, ptr nocapture noundef writeonly %1, i64 noundef %2) #0 {
  %4 = icmp sgt i64 %2, 0
  br i1 %4, label %8, label %5

5:                                                ; preds = %8, %3
  %6 = load float, ptr %0, align 4, !tbaa !4
  %7 = tail call fastcc float @helper(float noundef %6)
  store float %7, ptr %1, align 4, !tbaa !4
  ret void

8:                                                ; preds = %3, %8
  %9 = phi i64 [ %14, %8 ], [ 0, %3 ]
  %10 = getelementptr inbounds float, ptr %0, i64 %9
  %11 = load float, ptr %10, align 4, !tbaa !4
  %12 = tail call float @sinf(float noundef %11) #6
  %13 = getelementptr inbounds float, ptr %1, i64 %9
  store float %12, ptr %13, align 4, !tbaa !4
  %14 = add nuw nsw i64 %9, 1
  %15 = icmp eq i64 %14, %2
  br i1 %15, label %5, label %8, !llvm.loop !8
}

; Function Attrs: mustprogress nofree nounwind willreturn memory(write)
declare float @sinf(float noundef) local_unnamed_addr #1

; Function Attrs: mustprogress nofree noinline nounwind willreturn memory(write) uwtable
define internal fastcc float @helper(float noundef %0) unnamed_addr #2 {
  %2 = tail call float @tanhf(float noundef %0) #6
  ret float %2
}

; Function Attrs: nofree nounwind memory(write, argmem: readwrite) uwtable
define dso_local void @cloned.avx2.1(ptr nocapture noundef readonly %0, ptr nocapture noundef writeonly %1, i64 noundef %2) #3 {
  %4 = icmp sgt i64 %2, 0
  br i1 %4, label %8, label %5

5:                                                ; preds = %8, %3
  %6 = load float, ptr %0, align 4, !tbaa !4
  %7 = tail call fastcc float @helper(float noundef %6)
  store float %7, ptr %1, align 4, !tbaa !4
  ret void

8:                                                ; preds = %3, %8
  %9 = phi i64 [ %14, %8 ], [ 0, %3 ]
  %10 = getelementptr inbounds float, ptr %0, i64 %9
  %11 = load float, ptr %10, align 4, !tbaa !4
  %12 = tail call float @sinf(float noundef %11) #6
  %13 = getelementptr inbounds float, ptr %1, i64 %9
  store float %12, ptr %13, align 4, !tbaa !4
  %14 = add nuw nsw i64 %9, 1
  %15 = icmp eq i64 %14, %2
  br i1 %15, label %5, label %8, !llvm.loop !11
}

; Function Attrs: nofree nounwind memory(write, argmem: readwrite) uwtable
define dso_local void @cloned.default.2(ptr nocapture noundef readonly %0, ptr nocapture noundef writeonly %1, i64 noundef %2) #4 {
  %4 = icmp sgt i64 %2, 0
  br i1 %4, label %8, label %5

5:                                                ; preds = %8, %3
  %6 = load float, ptr %0, align 4, !tbaa !4
  %7 = tail call fastcc float @helper(float noundef %6)
  store float %7, ptr %1, align 4, !tbaa !4
  ret void

8:                                                ; preds = %3, %8
  %9 = phi i64 [ %14, %8 ], [ 0, %3 ]
  %10 = getelementptr inbounds float, ptr %0, i64 %9
  %11 = load float, ptr %10, align 4, !tbaa !4
  %12 = tail call float @sinf(float noundef %11) #6
  %13 = getelementptr inbounds float, ptr %1, i64 %9
  store float %12, ptr %13, align 4, !tbaa !4
  %14 = add nuw nsw i64 %9, 1
  %15 = icmp eq i64 %14, %2
  br i1 %15, label %5, label %8, !llvm.loop !12
}

define weak_odr ptr @cloned.resolver() comdat {
  tail call void @__cpu_indicator_init()
  %1 = load i32, ptr getelementptr inbounds (i8, ptr @__cpu_model, i64 12), align 4
  %2 = and i32 %1, 32768
  %3 = icmp eq i32 %2, 0
  %4 = and i32 %1, 1024
  %5 = icmp eq i32 %4, 0
  %6 = select i1 %5, ptr @cloned.default.2, ptr @cloned.avx2.1
  %7 = select i1 %3, ptr %6, ptr @cloned.avx512f.0
  ret ptr %7
}

; Function Attrs: nounwind uwtable
define dso_local void @through_the_resolver(ptr noundef %0, ptr noundef %1, i64 noundef %2) local_unnamed_addr #5 {
  tail call void @cloned(ptr noundef %0, ptr noundef %1, i64 noundef %2) #6
  ret void
}

; Function Attrs: nofree nounwind memory(write, argmem: readwrite) uwtable
define dso_local void @plain(ptr nocapture noundef readonly %0, ptr nocapture noundef writeonly %1, i64 noundef %2) local_unnamed_addr #4 {
  %4 = icmp sgt i64 %2, 0
  br i1 %4, label %6, label %5

5:                                                ; preds = %6, %3
  ret void

6:                                                ; preds = %3, %6
  %7 = phi i64 [ %12, %6 ], [ 0, %3 ]
  %8 = getelementptr inbounds float, ptr %0, i64 %7
  %9 = load float, ptr %8, align 4, !tbaa !4
  %10 = tail call float @sinf(float noundef %9) #6
  %11 = getelementptr inbounds float, ptr %1, i64 %7
  store float %10, ptr %11, align 4, !tbaa !4
  %12 = add nuw nsw i64 %7, 1
  %13 = icmp eq i64 %12, %2
  br i1 %13, label %5, label %6, !llvm.loop !13
}

; Function Attrs: mustprogress nofree nounwind willreturn memory(write)
declare float @tanhf(float noundef) local_unnamed_addr #1

declare dso_local void @__cpu_indicator_init() local_unnamed_addr

attributes #0 = { nofree nounwind memory(write, argmem: readwrite) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+avx,+avx2,+avx512f,+cmov,+crc32,+cx8,+evex512,+f16c,+fma,+fxsr,+mmx,+popcnt,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" "tune-cpu"="generic" }
attributes #1 = { mustprogress nofree nounwind willreturn memory(write) "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { mustprogress nofree noinline nounwind willreturn memory(write) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { nofree nounwind memory(write, argmem: readwrite) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+avx,+avx2,+cmov,+crc32,+cx8,+fxsr,+mmx,+popcnt,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" "tune-cpu"="generic" }
attributes #4 = { nofree nounwind memory(write, argmem: readwrite) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #5 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #6 = { nounwind }

!llvm.module.flags = !{!0, !1, !2, !3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
!4 = !{!5, !5, i64 0}
!5 = !{!"float", !6, i64 0}
!6 = !{!"omnipotent char", !7, i64 0}
!7 = !{!"Simple C/C++ TBAA"}
!8 = distinct !{!8, !9, !10}
!9 = !{!"llvm.loop.mustprogress"}
!10 = !{!"llvm.loop.unroll.disable"}
!11 = distinct !{!11, !9, !10}
!12 = distinct !{!12, !9, !10}
!13 = distinct !{!13, !9, !10}
