package io.echogram.server;

import io.echogram.schemas.BadInputException;
import io.echogram.server.table.Table;
import io.echogram.server.table.live.CurrentTable;
import io.echogram.server.table.live.IncidentsTable;
import io.echogram.server.table.live.MemoryTable;
import io.echogram.server.table.live.ProgressTable;
import io.echogram.server.table.message.LinksTable;
import io.echogram.server.table.message.MessagesTable;
import io.echogram.server.table.message.ThroughputTable;
import io.echogram.server.table.message.UnmatchedTable;
import io.echogram.server.table.message.WindowsTable;
import io.echogram.server.table.network.HopsTable;
import io.echogram.server.table.network.HostsTable;
import io.echogram.server.table.network.NetworkTable;
import io.echogram.server.table.network.NetworkUsersTable;
import io.echogram.server.table.network.NetworkWindowsTable;
import io.echogram.server.table.network.ResourcesTable;
import io.echogram.server.table.network.RoutesTable;
import io.echogram.server.table.rank.CollectivesTable;
import io.echogram.server.table.rank.CountersTable;
import io.echogram.server.table.rank.DescriptionTable;
import io.echogram.server.table.rank.FitsTable;
import io.echogram.server.table.rank.GapsTable;
import io.echogram.server.table.rank.InjectionTable;
import io.echogram.server.table.rank.MarksTable;
import io.echogram.server.table.rank.OverallTable;
import io.echogram.server.table.rank.RanksTable;
import io.echogram.server.table.rank.SizesTable;
import io.echogram.server.table.rank.TransfersTable;
import io.echogram.server.table.time.BalanceTable;
import io.echogram.server.table.time.CallPathsTable;
import io.echogram.server.table.time.CausesTable;
import io.echogram.server.table.time.ClocksTable;
import io.echogram.server.table.time.CriticalPathTable;
import io.echogram.server.table.time.CriticalStepsTable;
import io.echogram.server.table.time.EfficiencyTable;
import io.echogram.server.table.time.FilesTable;
import io.echogram.server.table.time.FindingsTable;
import io.echogram.server.table.time.FixesTable;
import io.echogram.server.table.time.FunctionsTable;
import io.echogram.server.table.time.LinkWaitsTable;
import io.echogram.server.table.time.PredictionTable;
import io.echogram.server.table.time.StatesTable;
import io.echogram.server.table.time.ThreadsTable;
import io.echogram.server.table.time.WaitsTable;
import io.echogram.server.table.view.ArrowsTable;
import io.echogram.server.table.view.AxisTable;
import io.echogram.server.table.view.CallTable;
import io.echogram.server.table.view.FlameTable;
import io.echogram.server.table.view.InjectionSpreadTable;
import io.echogram.server.table.view.LongestCallsTable;
import io.echogram.server.table.view.MatrixLinksTable;
import io.echogram.server.table.view.MatrixTable;
import io.echogram.server.table.view.MessageEndsTable;
import io.echogram.server.table.view.TimelineCallsTable;
import io.echogram.server.table.view.TimelinePathTable;
import io.echogram.server.table.view.TimelineTable;
import java.util.List;

/** Every table. */
public final class Tables {
  public static final List<Table> ALL =
      List.of(
          // Pictures for the dashboard.
          new AxisTable(),
          new MatrixTable(),
          new TimelineTable(),
          new TimelineCallsTable(),
          new CallTable(),
          new LongestCallsTable(),
          new FlameTable(),
          new MessageEndsTable(),
          new MatrixLinksTable(),
          new ArrowsTable(),
          new TimelinePathTable(),
          new InjectionSpreadTable(),
          // Messages.
          new LinksTable(),
          new WindowsTable(),
          new ThroughputTable(),
          new MessagesTable(),
          new UnmatchedTable(),
          // Ranks, sizes, collectives and counters.
          new RanksTable(),
          new OverallTable(),
          new SizesTable(),
          new FitsTable(),
          new InjectionTable(),
          new GapsTable(),
          new CollectivesTable(),
          new CountersTable(),
          new TransfersTable(),
          new MarksTable(),
          new DescriptionTable(),

          // The physical network and resources.
          new NetworkTable(),
          new NetworkWindowsTable(),
          new NetworkUsersTable(),
          new HostsTable(),
          new RoutesTable(),
          new HopsTable(),
          new ResourcesTable(),

          // Time, waits and findings.
          new FunctionsTable(),
          new CallPathsTable(),
          new StatesTable(),
          new BalanceTable(),
          new EfficiencyTable(),
          new FilesTable(),
          new ThreadsTable(),
          new WaitsTable(),
          new LinkWaitsTable(),
          new ClocksTable(),
          new CriticalPathTable(),
          new CriticalStepsTable(),
          new CausesTable(),
          new FixesTable(),
          new PredictionTable(),
          new FindingsTable(),

          // Live runs.
          new ProgressTable(),
          new MemoryTable(),
          new IncidentsTable(),
          new CurrentTable());

  private Tables() {}

  public static Table named(String name) {
    return ALL.stream()
        .filter(table -> table.name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new BadInputException(
                    "there is no table '"
                        + name
                        + "'; there are "
                        + String.join(", ", ALL.stream().map(Table::name).toList())));
  }
}
