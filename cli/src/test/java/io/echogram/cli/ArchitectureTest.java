package io.echogram.cli;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.Architectures.LayeredArchitecture;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("io.echogram");

  @Test
  void eachModuleKnowsOnlyThoseBelowIt() {
    LayeredArchitecture modules = layeredArchitecture().consideringOnlyDependenciesInLayers();
    for (String module : List.of("schemas", "ingest", "analysis", "processor", "server", "cli")) {
      modules = modules.layer(module).definedBy("io.echogram." + module + "..");
    }
    modules
        .whereLayer("schemas")
        .mayNotAccessAnyLayer()
        .whereLayer("ingest")
        .mayOnlyAccessLayers("schemas")
        .whereLayer("analysis")
        .mayOnlyAccessLayers("schemas")
        .whereLayer("processor")
        .mayOnlyAccessLayers("schemas", "ingest", "analysis")
        .whereLayer("server")
        .mayOnlyAccessLayers("schemas", "analysis", "processor")
        .check(CLASSES);
  }

  @Test
  void ofIngestTheProcessorKnowsOnlyTheEventsOfTheInputTopic() {
    noClasses()
        .that()
        .resideInAPackage("io.echogram.processor..")
        .should()
        .dependOnClassesThat(
            resideInAPackage("io.echogram.ingest..").and(resideOutsideOfPackage("..ingest.events")))
        .check(CLASSES);
  }

  @Test
  void noPackagesDependOnEachOtherInACircle() {
    slices().matching("io.echogram.(**)").should().beFreeOfCycles().check(CLASSES);
  }

  @Test
  void analysesStoresAndTablesArePlainJava() {
    noClasses()
        .that()
        .resideInAnyPackage("..analysis..", "..processor.store..", "..server.table..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.kafka..", "io.javalin..", "java.net..")
        .check(CLASSES);
  }

  @Test
  void onlyThePublisherInIngestKnowsKafka() {
    noClasses()
        .that()
        .resideInAPackage("io.echogram.ingest..")
        .and()
        .resideOutsideOfPackage("..publish..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.apache.kafka..")
        .check(CLASSES);
  }
}
