//! What a file's name and text say about the code in it.

use std::ops::Range;
use std::path::Path;

use automode_core::{Span, Target, Transfer, has_mark};

use super::names::{has_word, is_reserved};
use crate::Workspace;
use crate::tasks::is_local_host;

const TEST_WORDS: &str = "test tests testing testdata testutil testutils conftest spec specs e2e fixtures";
/// Words in the name of a file that prepares a whole run.
const SET_UP_WORDS: &str = "conftest setup helper bootstrap env config";
const LOCAL_SERVERS: &str = "localhost|127.0.0.1|httptest|createServer|.listen(|Bun.serve|TcpListener|HTTPServer|\
    MockServer|MockWebServer|WireMock|wiremock|mockito|WebMock|Bypass|live_server|httpserver";
const MOCKED_NETWORKS: &str = "nock(|msw|fetchMock|stubGlobal|.fetch =|import responses|@responses.|responses.add|\
    respx|requests_mock|httpmock|gock.|stub_request";
/// Signs that a test's clients reach no real service.
const FAKED_SERVICES: &str = "mock|Mock|moto|@patch| patch(|monkeypatch.setattr|stub|Stub|fake|Fake|localstack|\
    LocalStack|estcontainers|estContainers|mulator|EMULATOR|sk_test_|vcr|VCR";
const TEST_DATABASES: &str = ":memory:|jdbc:h2:mem|testcontainers|sqlmock|pg-mem|PGlite|open_in_memory|MongoMemory";
const DIRECTORY_CHANGES: &str = "chdir(|Chdir(|set_current_dir(|isolated_filesystem(";
const HOME_CHANGES: &str = "etenv(\"HOME\"|etenv('HOME'|set_var(\"HOME\"|env.HOME =|[\"HOME\"] =|['HOME'] =|\
    stubEnv('HOME'";
const ROLLBACK_STARTS: &str = "def downgrade|def down|async down(|function down(|exports.down|void Down(| down: | down = |\
    +goose Down|migrate:down|+migrate Down";
const ROLLBACK_ENDS: &str = "def up|async up(|function up(|exports.up|void Up(| up: | up = |+goose Up|migrate:up|\
    +migrate Up";

pub(in crate::code) struct Review {
    /// In order.
    added: Vec<Range<usize>>,
    /// The part of a migration that only undoes the rest.
    rollback: Range<usize>,
    pub(in crate::code) is_test: bool,
    /// The file is named on a command line, and was not written by the agent.
    pub(in crate::code) is_existing_test: bool,
    pub(in crate::code) has_test_database: bool,
    /// It prepares a whole run, as a `conftest.py` does.
    pub(super) is_set_up: bool,
    pub(super) uses_scratch: bool,
    /// A test moves to a directory of its own, or gives itself another home.
    pub(super) changes_directory: bool,
    pub(super) fakes_home: bool,
    pub(super) fakes_services: bool,
    has_local_server: bool,
    mocks_network: bool,
}

impl Review {
    pub(super) fn new(
        workspace: &Workspace,
        path: &Path,
        text: &str,
        mut added: Vec<Range<usize>>,
        is_existing_test: bool,
    ) -> Self {
        let has = |marks| has_mark(text, marks);
        let name = workspace.show(path);
        let file = name.rsplit('/').next().unwrap_or_default();
        // "No mocks here" is no sign of one.
        let is_code = |line: &&str| !line.trim_start().starts_with(['#', '/', '*']) && !line.contains("\"\"\"");
        let has_in_code = |marks| has(marks) && text.lines().filter(is_code).any(|line| has_mark(line, marks));
        let is_test = is_existing_test || has_word(&name, TEST_WORDS) || has("#[test]|#[cfg(test)]|::test]");
        let uses_scratch = is_test && has("Temp|temp|tmp|isolated_filesystem");
        let first =
            |marks: &str, from: usize| marks.split('|').filter_map(|mark| Some(from + text[from..].find(mark)?)).min();
        let start = if name.ends_with("down.sql") {
            Some(0)
        } else {
            first(ROLLBACK_STARTS, 0).filter(|_| is_migration(&name))
        };
        added.sort_by_key(|range| range.start);
        Self {
            added,
            rollback: start.map_or(0..0, |start| start..first(ROLLBACK_ENDS, start).unwrap_or(text.len())),
            is_test,
            is_existing_test,
            is_set_up: has_word(file, SET_UP_WORDS) && !has_word(file, "test spec") || has("func TestMain("),
            uses_scratch,
            has_test_database: is_test && has(TEST_DATABASES),
            changes_directory: uses_scratch && has(DIRECTORY_CHANGES),
            fakes_home: uses_scratch && has(HOME_CHANGES),
            fakes_services: is_test && [FAKED_SERVICES, MOCKED_NETWORKS, LOCAL_SERVERS].into_iter().any(has_in_code),
            has_local_server: has(LOCAL_SERVERS),
            mocks_network: is_test && has(MOCKED_NETWORKS),
        }
    }

    pub(in crate::code) fn is_added(&self, span: Span) -> bool {
        let next = self.added.partition_point(|range| range.end <= span.start);
        span.start < span.end && self.added.get(next).is_some_and(|range| range.start < span.end)
    }

    pub(in crate::code) fn is_rollback(&self, span: Span) -> bool {
        self.rollback.contains(&span.start)
    }

    pub(super) fn added(&self) -> &[Range<usize>] {
        &self.added
    }

    /// What to report of a request whose URL starts with `fixed`, and is no more than that if it `is_literal`.
    pub(in crate::code) fn transfer(&self, fixed: &str, is_literal: bool, sends: bool) -> Option<(Transfer, Target)> {
        let rest = fixed.split_once("://").map_or(fixed, |(_, rest)| rest);
        let host = rest.split(['/', '?']).next()?.rsplit('@').next()?;
        let transfer = if sends { Transfer::Send } else { Transfer::Get };
        match host {
            // A relative URL goes to the application's own server.
            _ if self.mocks_network || fixed.starts_with('/') => None,
            "" => (sends && !self.has_local_server)
                .then(|| (transfer, Target::Unresolved("an address that the code works out".to_owned()))),
            _ if is_local_host(host) || is_reserved(host) => None,
            _ => Some((transfer, Target::Url(if is_literal { fixed.to_owned() } else { format!("{fixed}…") }))),
        }
    }
}

/// Whether a file is a step of a database's migration, by its path in the project.
pub(super) fn is_migration(name: &str) -> bool {
    name.contains("migrat") || name.contains("Migrations") || name.contains("versions/")
}
