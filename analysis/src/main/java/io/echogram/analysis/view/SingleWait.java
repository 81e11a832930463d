package io.echogram.analysis.view;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.MessageRow;
import io.echogram.analysis.fact.Wait;
import io.echogram.analysis.fact.WaitRow;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.Values;
import java.util.Comparator;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * One wait, from which to find the calls at its two ends. A stored wait has only their ranks and
 * times, and in a simulation a rank enters many calls at one time.
 *
 * @param site of the call that waited
 * @param since when that was entered
 * @param until when the cause came
 */
public record SingleWait(int kind, int rank, int cause, int site, long since, long until) {
  /** The wait in a range for which a function gives most time; null if it gives none any. */
  static @Nullable SingleWait longest(RunView run, Query range, ToLongFunction<WaitRow> time) {
    TreeMap<Long, SingleWait> best = new TreeMap<>();
    Comparator<SingleWait> ties =
        Comparator.comparingLong(SingleWait::until)
            .thenComparingInt(wait -> -wait.rank)
            .thenComparingInt(wait -> -wait.cause);
    run.forEach(
        Fact.WAITS,
        range,
        WaitRow::new,
        wait -> {
          long length = time.applyAsLong(wait);
          if (length > 0 && (best.isEmpty() || length >= best.lastKey())) {
            best.merge(length, of(wait), BinaryOperator.maxBy(ties));
            best.headMap(length).clear();
          }
        });
    return best.isEmpty() ? null : best.lastEntry().getValue();
  }

  private static SingleWait of(WaitRow wait) {
    return new SingleWait(
        wait.kind(), wait.rank(), wait.cause(), wait.callSite(), wait.since(), wait.end());
  }

  /** The call that waited; of polls, the first. */
  @Nullable SingleCall call(RunView run) {
    return CallFinder.underWay(
        run,
        since,
        call -> call.rank() == rank && call.isMpi() && (site == Values.NONE || call.site() == site),
        Comparator.comparingLong((SingleCall call) -> -call.start())
            .thenComparing(SingleCall.LONGEST_FIRST));
  }

  /** The send, the receive or the collective call that came late; null if it is not recorded. */
  public @Nullable SingleCall causeCall(RunView run) {
    if (Wait.isInCollective(kind)) {
      return lateCollective(run);
    }
    CallId end = kind == Wait.LATE_SENDER ? lateSend(run) : lateBlockingReceive(run);
    if (end != null) {
      return CallFinder.byId(run, end);
    }
    // A message does not tell which call posted its receive.
    return kind == Wait.LATE_SENDER ? null : enteredByCause(run, MpiCall.Kind::postsReceives);
  }

  private @Nullable SingleCall lateCollective(RunView run) {
    Catalog names = run.catalog();
    if (names.call(site).kind() != MpiCall.Kind.COLLECTIVE) {
      return enteredByCause(
          run,
          each ->
              switch (each) {
                case COLLECTIVE, NONBLOCKING_COLLECTIVE, START, STARTALL, REPLAYED -> true;
                default -> false;
              });
    }
    // With clocks that disagree, a wait ends with its call, and the cause enters after that.
    SingleCall own = call(run);
    SingleCall entered =
        own != null && own.end() == until
            ? null
            : enteredByCause(run, each -> each == MpiCall.Kind.COLLECTIVE);
    return entered != null
        ? entered
        : CallFinder.next(run, cause, String.valueOf(names.function(site)), until);
  }

  /** With clocks that disagree, a wait ends with its call, before the send is entered. */
  private @Nullable CallId lateSend(RunView run) {
    CallId best = null;
    int bestFit = 0;
    for (MessageRow message :
        messages(
            run,
            each ->
                each.sender() == cause
                    && each.receiver() == rank
                    && (each.sendEntry() == until || each.receiveEntry() == since))) {
      CallId send = CallId.ofSend(message);
      int fit = (message.sendEntry() == until ? 2 : 0) + (message.receiveEntry() == since ? 1 : 0);
      if (best == null
          || fit > bestFit
          || (fit == bestFit && CallId.IN_TIME.compare(send, best) > 0)) {
        best = send;
        bestFit = fit;
      }
    }
    return best == null || best.start() == Values.UNKNOWN ? null : best;
  }

  private @Nullable CallId lateBlockingReceive(RunView run) {
    for (MessageRow message :
        messages(
            run,
            each -> each.sender() == rank && each.receiver() == cause && each.posted() == until)) {
      MpiCall.Kind receive = run.catalog().call(message.receiveSite()).kind();
      if (receive.blocks() && !receive.isWait()) {
        return CallId.ofReceive(message);
      }
    }
    return null;
  }

  /** A send's stamp can lie anywhere in its call, so the range reaches to that call's end. */
  private Iterable<MessageRow> messages(RunView run, Predicate<MessageRow> wanted) {
    SingleCall last =
        CallFinder.underWay(
            run,
            until,
            call -> call.rank() == cause && call.isMpi(),
            Comparator.comparingLong(call -> -call.end()));
    return CallMessages.find(
        run, Query.between(since, (last == null ? until : last.end()) + 1), wanted);
  }

  /** The call of some kinds that the cause entered last by the wait's end. */
  private @Nullable SingleCall enteredByCause(RunView run, Predicate<MpiCall.Kind> kinds) {
    return CallFinder.underWay(
        run,
        until,
        call -> call.rank() == cause && kinds.test(run.catalog().call(call.site()).kind()),
        Comparator.comparingLong((SingleCall call) -> -call.start())
            .thenComparing(SingleCall.IN_TIME));
  }
}
