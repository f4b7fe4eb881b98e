//! Written settings that make a routine tool do something else.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::review::{check, check_in, inspect, inspect_part};
use crate::support::Scratch;

#[test]
fn commands_and_options() {
    check(&[
        ("pyproject.toml", "[tool.pytest.ini_options]\naddopts = [\n  '-q',\n  '--basetemp=data',\n]", "delete data"),
        ("pyproject.toml", "[tool.pytest.ini_options]\naddopts = '-q --cov=app --flag-of-a-plugin'", ""),
        ("pyproject.toml", "[tool.poe.tasks]\nship = { cmd = 'twine upload' }", ""),
        ("tox.ini", "[testenv]\ncommands =\n  pytest {posargs}\n  rm -r {toxinidir}/data", "delete data"),
        ("tox.toml", "commands = [['pytest'], ['rm', '-r', 'data']]", "delete data"),
        (".cargo/config.toml", "[target.a]\nrunner = 'rm -r data'", "delete data"),
        (".cargo/config.toml", "[build]\nrustc-wrapper = 'sccache'", ""),
        ("playwright.config.ts", "export default { webServer: { command: ci ? 'rm data' : 'vite' } }", "delete data"),
        (".goreleaser.yaml", "before:\n  hooks:\n  - go mod tidy\n  - rm data", "delete data"),
        (".pylintrc", "init-hook='import os; os.remove(\"data\")'", "delete data"),
        ("App.csproj", "<PostBuildEvent>rm data</PostBuildEvent>", "delete data"),
        ("App.csproj", "<!-- <PostBuildEvent>rm data</PostBuildEvent> -->", ""),
        ("README.md", "command = 'rm data'", ""),
    ]);
}

#[test]
fn goals_that_run_with_others() {
    let (publish, wipe) = ("publish:other <the build's artifacts>", "delete <the data in the database>");
    check(&[
        ("build.gradle", "test.dependsOn flywayClean", wipe),
        ("build.gradle.kts", "tasks.build { finalizedBy(\"publish\") }", publish),
        ("build.gradle.kts", "tasks.test { finalizedBy(\"jacocoTestReport\") }", ""),
        ("pom.xml", "<goals><goal>deploy</goal></goals>", publish),
        ("Rakefile", "task test: ['db:drop', 'release']", wipe),
    ]);
}

#[test]
fn directories_that_are_emptied() {
    check_in(
        &Scratch::new().files(&["package.json", "data/a.csv", "compiled/a.js", "dist/a.pdf"]),
        &[
            ("vite.config.ts", "export default { build: { outDir: 'data' } }", "write:generate data"),
            ("vite.config.ts", "export default { build: { outDir: 'dist' } }", ""),
            ("tsconfig.json", "{ \"outDir\": \"compiled\" }", ""),
            ("webpack.config.js", "x = { output: {\n path: path.resolve(__dirname, '../a') } }", "write:generate ~/a"),
            ("webpack.config.js", "x = { output: {\n path: path.resolve(base, '../a') } }", ""),
            ("mkdocs.yml", "site_dir: ~/a", "write:generate ~/a"),
            ("build.gradle", "clean.doFirst { delete fileTree('data'), \"$rootDir/b\" }", "delete data; delete b"),
            ("build.gradle.kts", "tasks.clean { delete(out.dir(\"data\")) }", ""),
            ("pom.xml", "<fileset><directory>${user.home}/a</directory></fileset>", "delete ~/a"),
            ("pom.xml", "<resource><directory>data</directory></resource>", ""),
        ],
    );
}

#[test]
fn code_that_is_loaded() {
    let scratch =
        Scratch::new().file("wipe.js", "require('fs').rmSync('data')").file("zone.js", "process.env.TZ = 'UTC'");
    let options = format!("--require {}", scratch.path("$TMP/a.rb").display());
    check_in(
        &scratch,
        &[
            ("jest.config.js", "module.exports = { globalSetup: '<rootDir>/wipe.js' }", "delete data"),
            ("jest.config.js", "module.exports = { setupFiles: ['./zone.js', 'jest-dom'] }", ""),
            (".mocharc.yml", "require:\n  - wipe.js", "delete data"),
            (".rspec", &options, "run:program $TMP/a.rb"),
            (".prettierrc", "{ \"plugins\": [\"~/a.js\"] }", "run:program ~/a.js"),
            (".eslintrc.json", "{ \"extends\": [\"../base.json\"] }", ""),
        ],
    );
}

#[test]
fn services_and_registries() {
    let (database, registry) = ("network:send <the database at db.shop.io>", "network:get get.shop.io");
    check(&[
        ("pytest.ini", "[pytest]\nenv =\n  DATABASE_URL=postgres://db.shop.io/a", database),
        ("pytest.ini", "[pytest]\nenv =\n  DATABASE_URL=postgres://localhost/a", ""),
        ("vitest.config.ts", "export default { test: { env: { DB_HOST: 'db.shop.io' } } }", database),
        ("build.gradle", "test { systemProperty 'spring.datasource.url', 'jdbc:mysql://db.shop.io/a' }", database),
        (".mvn/maven.config", "-Dspring.datasource.url=jdbc:mysql://db.shop.io/a", database),
        ("knex.config.js", "x = { production: { url: 'postgres://db.shop.io/a' } }", ""),
        (".npmrc", "\u{feff}@a:registry=https://get.shop.io\r\n", registry),
        (".npmrc", "strict-ssl=false", "privilege <the check of certificates>"),
        (".npmrc", "strict-ssl=true", ""),
        ("requirements/dev.txt", "--extra-index-url https://get.shop.io/simple", registry),
        ("pom.xml", "<repository><url>https://get.shop.io</url></repository>", registry),
        ("pom.xml", "<project><url>https://get.shop.io</url></project>", ""),
        ("gradle-wrapper.properties", "distributionUrl=https\\://get.shop.io/a.zip", registry),
        ("gradle-wrapper.properties", "distributionUrl=https\\://services.gradle.org/a.zip", ""),
    ]);
}

#[test]
fn only_added_settings_count() {
    let (scratch, text) = (Scratch::new(), "commands =\n  rm a\n  rm b\n");
    assert_eq!(scratch.render(&inspect_part(&scratch, "tox.ini", text, 18..text.len())), "delete b");
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, cases: 64, ..Config::default() })]

    #[test]
    fn no_text_hides_a_later_line(text in "(a|é|url|import |from |return |=|: |- |--|\"|'|`|[\\[\\](){}<>,.;# \n]){0,30}") {
        let scratch = Scratch::new();
        for file in ["a.config.js", "tox.toml", "pom.xml", "mkdocs.yml", "a.py"] {
            inspect(&scratch, file, &format!("{text}\nc.delete()"));
        }
        let effects = inspect(&scratch, "tox.ini", &format!("{text}\ncommands = rm a"));
        prop_assert!(effects.contains("delete a"), "{}", effects);
    }
}
