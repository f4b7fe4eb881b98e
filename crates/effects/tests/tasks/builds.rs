//! Build files that are searched rather than followed. Each has a risk that one command reaches and another does not.

use crate::check;
use crate::support::Scratch;

fn check_file(name: &str, text: &str, cases: &[(&str, &str)]) {
    check(&Scratch::new().file(name, text), cases);
}

#[test]
fn gradle_tasks_count_when_a_goal_leads_to_them() {
    let wipe = "task wipe(type: Exec) {\n  commandLine 'rm', '-rf', 'data'\n}\n";
    check_file(
        "build.gradle",
        &format!("{wipe}test.dependsOn wipe\nclean {{\n  delete 'notes'\n}}\n"),
        &[
            ("gradle build", "run:build .; run:test .; delete data"),
            ("gradle clean", "delete build; delete notes"),
            ("gradle assemble", "run:build ."),
            ("gradle --version", ""),
        ],
    );
    check_file(
        "app/build.gradle.kts",
        "tasks.register<Exec>(\"wipe\") { commandLine(\"rm\", \"/data\") }\ntasks.assemble { finalizedBy(\"wipe\") }\n",
        &[("gradle :app:assemble", "run:build .; delete /data"), ("gradle :app:lint", "run:lint .")],
    );
}

#[test]
fn rake_tasks_count_with_their_prerequisites_and_namespaces() {
    check_file(
        "Rakefile",
        "task :wipe do\n  sh 'rm -r data'\nend\ntask build: :wipe\nnamespace :live do\n  task :test do\n    rm_rf 'x'\n  end\nend\n",
        &[("rake build", "run:build .; delete data"), ("rake test", "run:test .")],
    );
}

#[test]
fn cmake_commands_count_unless_their_target_is_not_asked_for() {
    check_file(
        "CMakeLists.txt",
        "execute_process(COMMAND git describe OUTPUT_VARIABLE V)\n# COMMAND rm -r /etc\n\
         add_custom_target(tidy\n  COMMAND ${CMAKE_COMMAND} -E rm -rf ${CMAKE_SOURCE_DIR}/data stamp)\n",
        &[("cmake --build . -t tidy", "run:build .; delete data"), ("cmake --build .", "run:build .")],
    );
}

#[test]
fn tox_and_nox_commands_count_for_the_chosen_environment() {
    check_file(
        "tox.ini",
        "[testenv]\ncommands = pytest {posargs}\n[testenv:lint]\ncommands =\n  - rm -r {toxinidir}/data {envtmpdir}\n",
        &[("tox -e lint", "run:test .; delete data"), ("tox", "run:test .")],
    );
    check_file(
        "noxfile.py",
        "def tests(session):\n    session.run('pytest')\ndef tidy(session):\n    session.run('rm', 'a b', external=True)\n",
        &[("nox", "run:test .; delete a b"), ("nox -s tests", "run:test .")],
    );
}

#[test]
fn commands_that_are_bound_to_a_build_count() {
    let pom = |phase: &str| {
        format!("<phase>{phase}</phase><executable>rm</executable><argument>data</argument></configuration>")
    };
    check_file("pom.xml", &pom("compile"), &[("mvn compile", "run:build .; delete data")]);
    check_file("pom.xml", &pom("deploy"), &[("mvn compile", "run:build .")]);
    let project =
        |when: &str| format!("<Target Name=\"Tidy\"{when}>\n  <Exec Command=\"rm $(HOME)/a\" />\n</Target>\n");
    check_file("a.csproj", &project(" AfterTargets=\"Build\""), &[("dotnet build", "run:build .; delete ~/a")]);
    check_file("a.csproj", &project(""), &[("dotnet build", "run:build .")]);
    check_file(
        "mix.exs",
        "test: [\"cmd rm data\", \"test\"]\n",
        &[("mix test", "run:test .; delete data"), ("mix compile", "run:build .")],
    );
}

#[test]
fn launchers_and_activation_scripts_are_searched() {
    check_file("gradlew", "#!/bin/sh\nrm -r ~/work\n", &[("./gradlew assemble", "delete ~/work; run:build .")]);
    check_file("gradlew", "#!/bin/sh\nexec java -jar a.jar \"$@\"\n", &[("./gradlew assemble", "run:build .")]);
    check_file("~/env/bin/activate", "rm -r ~/work\n", &[("source ~/env/bin/activate", "delete ~/work")]);
}

#[test]
fn make_starts_the_compiler_and_the_shell_that_its_variables_name() {
    let scratch = Scratch::new().file("a.c", "").file("Makefile", "b:\n\ttrue\n");
    check(
        &scratch,
        &[
            ("make a", "run:build ."),
            ("make a CC='rm x; cc'", "run:build .; delete x"),
            ("make b .SHELLFLAGS='-eu -o pipefail -c'", ""),
            ("make b .SHELLFLAGS='-c id'", "unknown"),
        ],
    );
}

#[test]
fn a_makefile_that_cmake_writes_is_a_build() {
    let scratch = Scratch::new().file("CMakeLists.txt", "").file("own/Makefile", "all:\n\trm a\n");
    check(
        &scratch.file("out/Makefile", "# CMAKE generated file: DO NOT EDIT!\nall:\n\tfrob\n"),
        &[
            ("make -C out -j 4", "run:build out"),
            ("make -C out deploy", "run:build out; unknown"),
            ("make -C own", "delete own/a"),
        ],
    );
}

#[test]
fn make_builds_its_includes_and_extra_prerequisites() {
    check_file("Makefile", "a:\n%.mk:\n\trm x\n-include b.mk\n", &[("make a", "delete x")]);
    check_file("Makefile", ".EXTRA_PREREQS := b\na:\nb:\n\trm x\n", &[("make a", "delete x")]);
}

#[test]
fn what_cleaning_deletes_counts_only_for_cleaning() {
    check_file(
        "build.gradle.kts",
        "tasks.clean { delete(file(\"data\")) }\n",
        &[("gradle clean", "delete build; delete data"), ("gradle assemble", "run:build .")],
    );
    check_file(
        "pom.xml",
        "<fileset><directory>data</directory></fileset>\n",
        &[("mvn clean", "delete target; delete data"), ("mvn compile", "run:build .")],
    );
}
