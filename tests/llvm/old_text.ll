; ModuleID = 'old_text.cpp'
source_filename = "old_text.cpp"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%struct.Shape = type { ptr }

$_ZNK5Shape5sidesEv = comdat any

$_ZTV5Shape = comdat any

@_ZTV5Shape = linkonce_odr dso_local unnamed_addr constant { [3 x ptr] } { [3 x ptr] [ptr null, ptr null, ptr @_ZNK5Shape5sidesEv] }, comdat, align 8
@shape = dso_local global %struct.Shape { ptr getelementptr inbounds inrange(-16, 8) ({ [3 x ptr] }, ptr @_ZTV5Shape, i32 0, i32 0, i32 2) }, align 8
@block = dso_local global [64 x i8] zeroinitializer, align 64
@.str = private unnamed_addr constant [41 x i8] c"inrange i32 x86_mmx zext (i1 true to i8)\00", align 1

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(none) uwtable
define dso_local noundef nonnull ptr @words() local_unnamed_addr #0 {
  ret ptr @.str
}

; Function Attrs: mustprogress nounwind uwtable
define dso_local noundef i64 @virtual_call() local_unnamed_addr #1 {
  %1 = alloca ptr, align 8
  call void @llvm.lifetime.start.p0(i64 8, ptr nonnull %1)
  store volatile ptr @shape, ptr %1, align 8, !tbaa !4
  %2 = load volatile ptr, ptr %1, align 8, !tbaa !4
  %3 = load ptr, ptr %2, align 8, !tbaa !8
  %4 = load ptr, ptr %3, align 8
  %5 = tail call noundef i64 %4(ptr noundef nonnull align 8 dereferenceable(8) %2) #6
  call void @llvm.lifetime.end.p0(i64 8, ptr nonnull %1)
  ret i64 %5
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(i64 immarg, ptr nocapture) #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(i64 immarg, ptr nocapture) #2

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(none) uwtable
define dso_local noundef i64 @address() local_unnamed_addr #0 {
  ret i64 ptrtoint (ptr @block to i64)
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(none) uwtable
define dso_local range(i64 0, 4096) i64 @low_bits() local_unnamed_addr #0 {
  %1 = and i64 ptrtoint (ptr getelementptr inbounds (i8, ptr @block, i64 5) to i64), 4037
  ret i64 %1
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(none) uwtable
define dso_local noundef range(i64 -1317624576693539401, 1317624576693539402) i64 @arithmetic() local_unnamed_addr #0 {
  %1 = sdiv i64 mul (i64 ptrtoint (ptr @block to i64), i64 3), 7
  ret i64 %1
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(read, inaccessiblemem: none) uwtable
define dso_local range(i64 -127, 129) i64 @nested() local_unnamed_addr #3 {
  %1 = and i64 ptrtoint (ptr getelementptr inbounds (i8, ptr @block, i64 9) to i64), -64
  %2 = inttoptr i64 %1 to ptr
  %3 = load i8, ptr %2, align 64, !tbaa !10
  %4 = sext i8 %3 to i64
  %5 = add nsw i64 %4, 1
  ret i64 %5
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(none) uwtable
define dso_local i64 @in_a_phi(i64 noundef %0) local_unnamed_addr #0 {
  %2 = ashr i64 ptrtoint (ptr @block to i64), 28
  %3 = icmp sgt i64 %0, 0
  br i1 %3, label %6, label %4

4:                                                ; preds = %6, %1
  %5 = phi i64 [ %2, %1 ], [ %10, %6 ]
  ret i64 %5

6:                                                ; preds = %1, %6
  %7 = phi i64 [ %11, %6 ], [ 0, %1 ]
  %8 = phi i64 [ %10, %6 ], [ %2, %1 ]
  %9 = mul nsw i64 %8, %8
  %10 = add nuw nsw i64 %9, %7
  %11 = add nuw nsw i64 %7, 1
  %12 = icmp eq i64 %11, %0
  br i1 %12, label %4, label %6, !llvm.loop !11
}

; Function Attrs: mustprogress nounwind uwtable
define dso_local range(i64 10, 21) i64 @asm_goto(i64 noundef %0) local_unnamed_addr #1 {
  callbr void asm sideeffect "test $0, $0; jnz ${1:l}", "r,!i,~{cc},~{dirflag},~{fpsr},~{flags}"(i64 %0) #6
          to label %3 [label %2], !srcloc !14

2:                                                ; preds = %1
  br label %3

3:                                                ; preds = %1, %2
  %4 = phi i64 [ 20, %2 ], [ 10, %1 ]
  ret i64 %4
}

; Function Attrs: mustprogress nounwind uwtable
define dso_local i64 @mmx(i64 noundef %0) local_unnamed_addr #4 {
  %2 = bitcast i64 %0 to x86_mmx
  %3 = tail call x86_mmx @llvm.x86.mmx.padd.b(x86_mmx %2, x86_mmx %2)
  %4 = bitcast x86_mmx %3 to i64
  tail call void @llvm.x86.mmx.emms()
  ret i64 %4
}

; Function Attrs: mustprogress nounwind uwtable
define linkonce_odr dso_local noundef i64 @_ZNK5Shape5sidesEv(ptr noundef nonnull align 8 dereferenceable(8) %0) unnamed_addr #1 comdat align 2 {
  ret i64 3
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare x86_mmx @llvm.x86.mmx.padd.b(x86_mmx, x86_mmx) #5

; Function Attrs: nounwind
declare void @llvm.x86.mmx.emms() #6

attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(none) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { mustprogress nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #3 = { mustprogress nofree norecurse nosync nounwind willreturn memory(read, inaccessiblemem: none) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #4 = { mustprogress nounwind uwtable "min-legal-vector-width"="64" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #5 = { mustprogress nocallback nofree nosync nounwind willreturn memory(none) }
attributes #6 = { nounwind }

!llvm.module.flags = !{!0, !1, !2, !3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
!4 = !{!5, !5, i64 0}
!5 = !{!"any pointer", !6, i64 0}
!6 = !{!"omnipotent char", !7, i64 0}
!7 = !{!"Simple C++ TBAA"}
!8 = !{!9, !9, i64 0}
!9 = !{!"vtable pointer", !7, i64 0}
!10 = !{!6, !6, i64 0}
!11 = distinct !{!11, !12, !13}
!12 = !{!"llvm.loop.mustprogress"}
!13 = !{!"llvm.loop.unroll.disable"}
!14 = !{i64 693}
