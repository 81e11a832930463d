package io.echogram.processor.table;

import io.echogram.processor.table.live.CurrentTable;
import io.echogram.processor.table.message.LinksTable;
import io.echogram.processor.table.message.MessagesTable;
import io.echogram.processor.table.message.ThroughputTable;
import io.echogram.processor.table.message.UnmatchedTable;
import io.echogram.processor.table.message.WindowsTable;
import io.echogram.processor.table.network.HopsTable;
import io.echogram.processor.table.network.HostsTable;
import io.echogram.processor.table.network.NetworkTable;
import io.echogram.processor.table.network.NetworkUsersTable;
import io.echogram.processor.table.network.NetworkWindowsTable;
import io.echogram.processor.table.network.ResourcesTable;
import io.echogram.processor.table.network.RoutesTable;
import io.echogram.processor.table.rank.CollectivesTable;
import io.echogram.processor.table.rank.CountersTable;
import io.echogram.processor.table.rank.DescriptionTable;
import io.echogram.processor.table.rank.FitsTable;
import io.echogram.processor.table.rank.GapsTable;
import io.echogram.processor.table.rank.InjectionTable;
import io.echogram.processor.table.rank.MarksTable;
import io.echogram.processor.table.rank.OverallTable;
import io.echogram.processor.table.rank.RanksTable;
import io.echogram.processor.table.rank.SizesTable;
import io.echogram.processor.table.rank.TransfersTable;
import io.echogram.processor.table.time.BalanceTable;
import io.echogram.processor.table.time.ClocksTable;
import io.echogram.processor.table.time.CriticalPathTable;
import io.echogram.processor.table.time.CriticalStepsTable;
import io.echogram.processor.table.time.EfficiencyTable;
import io.echogram.processor.table.time.FindingsTable;
import io.echogram.processor.table.time.FunctionsTable;
import io.echogram.processor.table.time.LinkWaitsTable;
import io.echogram.processor.table.time.StatesTable;
import io.echogram.processor.table.time.WaitsTable;
import io.echogram.processor.table.view.ArrowsTable;
import io.echogram.processor.table.view.AxisTable;
import io.echogram.processor.table.view.InjectionSpreadTable;
import io.echogram.processor.table.view.MatrixTable;
import io.echogram.processor.table.view.TimelinePathTable;
import io.echogram.processor.table.view.TimelineTable;
import io.echogram.schemas.BadInputException;
import java.util.List;

/** Every table. */
public final class Tables {
  public static final List<Table> ALL =
      List.of(
          // Pictures for the dashboard.
          new AxisTable(),
          new MatrixTable(),
          new TimelineTable(),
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
          new StatesTable(),
          new BalanceTable(),
          new EfficiencyTable(),
          new WaitsTable(),
          new LinkWaitsTable(),
          new ClocksTable(),
          new CriticalPathTable(),
          new CriticalStepsTable(),
          new FindingsTable(),

          // Live runs.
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
