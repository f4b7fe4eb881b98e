//! What a file's name and text say about the code in it.

use std::ops::Range;
use std::path::Path;

use automode_core::{Span, Target, Transfer};

use crate::Workspace;
use crate::code::library::lists;
use crate::context::Context;
use crate::tasks::is_local_host;

/// The path that stands for whatever a test framework provides.
pub(in crate::code) const FIXTURE: &str = "/\u{3}fixture";

const SCRATCH_WORDS: &str = "tmp temp temporary tmpdir tempdir tmpfile tempfile mkdtemp mkstemp mktemp mktmpdir \
    scratch sandbox fixture mock fake stub";
const TEST_WORDS: &str = "test tests testing testdata testutil testutils conftest spec specs e2e fixtures";
const LOCAL_SERVERS: &[&str] = &[
    "localhost",
    "127.0.0.1",
    "httptest",
    "createServer",
    ".listen(",
    "Bun.serve",
    "TcpListener",
    "HTTPServer",
    "MockServer",
    "MockWebServer",
    "WireMock",
    "wiremock",
    "mockito",
    "WebMock",
    "Bypass",
    "live_server",
    "httpserver",
];
const MOCKED_NETWORKS: &[&str] = &[
    "nock(",
    "msw",
    "fetchMock",
    "stubGlobal",
    ".fetch =",
    "responses.",
    "respx",
    "requests_mock",
    "httpmock",
    "gock.",
    "stub_request",
];
/// Signs that a test's clients reach no real service.
const FAKED_SERVICES: &[&str] = &[
    "mock",
    "Mock",
    "moto",
    "patch(",
    "stub",
    "Stub",
    "fake",
    "Fake",
    "localstack",
    "LocalStack",
    "ontainers",
    "mulator",
    "EMULATOR",
    "sk_test_",
    "vcr",
    "VCR",
];
const TEST_DATABASES: &[&str] =
    &[":memory:", "jdbc:h2:mem", "testcontainers", "sqlmock", "pg-mem", "PGlite", "open_in_memory", "MongoMemory"];
const DIRECTORY_CHANGES: &[&str] = &["chdir(", "Chdir(", "set_current_dir(", "isolated_filesystem("];
const HOME_CHANGES: &[&str] = &[
    "etenv(\"HOME\"",
    "etenv('HOME'",
    "set_var(\"HOME\"",
    "env.HOME =",
    "[\"HOME\"] =",
    "['HOME'] =",
    "stubEnv('HOME'",
];
const ROLLBACK_STARTS: &[&str] = &[
    "def downgrade",
    "def down",
    "async down(",
    "function down(",
    "exports.down",
    "void Down(",
    " down: ",
    " down = ",
    "+goose Down",
    "migrate:down",
    "+migrate Down",
];
const ROLLBACK_ENDS: &[&str] = &[
    "def up",
    "async up(",
    "function up(",
    "exports.up",
    "void Up(",
    " up: ",
    " up = ",
    "+goose Up",
    "migrate:up",
    "+migrate Up",
];

pub(in crate::code) struct Review {
    /// In order.
    added: Vec<Range<usize>>,
    /// The part of a migration that only undoes the rest.
    rollback: Range<usize>,
    pub(in crate::code) is_test: bool,
    /// The file is named on a command line, and was not written by the agent.
    pub(in crate::code) is_existing_test: bool,
    pub(in crate::code) has_test_database: bool,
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
        let has = |marks: &[&str]| marks.iter().any(|mark| text.contains(mark));
        let name = workspace.show(path);
        let is_test = is_existing_test || has_word(&name, TEST_WORDS) || has(&["#[test]", "#[cfg(test)]", "::test]"]);
        let uses_scratch = is_test && has(&["Temp", "temp", "tmp", "isolated_filesystem"]);
        let first =
            |marks: &[&str], from: usize| marks.iter().filter_map(|mark| Some(from + text[from..].find(mark)?)).min();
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
            has_test_database: is_test && has(TEST_DATABASES),
            changes_directory: uses_scratch && has(DIRECTORY_CHANGES),
            fakes_home: uses_scratch && has(HOME_CHANGES),
            fakes_services: is_test && (has(FAKED_SERVICES) || has(MOCKED_NETWORKS) || has(LOCAL_SERVERS)),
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

/// Whether a host's name can never lead anywhere.
fn is_reserved(host: &str) -> bool {
    let host = host.split(':').next().unwrap_or(host);
    host == "testserver" || lists("test invalid", host.rsplit('.').next().unwrap_or(host))
}

/// The words of a name in lower case, with spaces for its punctuation and its changes of case.
pub(super) fn words(text: &str) -> String {
    let mut spaced = String::with_capacity(text.len() + 8);
    let mut was_lower = false;
    for c in text.chars() {
        if was_lower && c.is_ascii_uppercase() {
            spaced.push(' ');
        }
        was_lower = c.is_ascii_lowercase();
        spaced.push(if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { ' ' });
    }
    spaced
}

/// Whether `text` holds a word of `list`, set off by punctuation, digits or a change of case.
fn has_word(text: &str, list: &str) -> bool {
    words(text)
        .split(' ')
        .any(|word| !word.is_empty() && (lists(list, word) || lists(list, word.trim_end_matches(char::is_numeric))))
}

/// Whether a variable or function is named as something temporary or made up.
pub(in crate::code) fn names_scratch(name: &str) -> bool {
    has_word(name, SCRATCH_WORDS) || has_word(name, "test") && has_word(name, "dir directory db database repo server")
}

pub(in crate::code) fn names_test_database(name: &str) -> bool {
    has_word(name, "test tests testdb testing") || names_scratch(name)
}

pub(in crate::code) fn is_remote_database(address: &str) -> bool {
    let rest = address.split_once("://").map_or(address, |(_, rest)| rest);
    let host = rest.rsplit('@').next().and_then(|rest| rest.split(['/', '?']).next()).unwrap_or_default();
    host.contains('.') && !host.contains(['=', ' ']) && !is_local_host(host) && !is_reserved(host)
}

/// The other machine that a URL, a `host:port` or a connection string names.
pub(super) fn remote_host(address: &str) -> Option<&str> {
    let keys = ["host=", "Host=", "server=", "Server=", "Data Source=tcp:", "@tcp(", "@", "://"];
    let rest = keys.iter().find_map(|key| Some(address.rsplit_once(key)?.1)).unwrap_or(address);
    let host = rest.trim_start_matches("tcp:").split([':', '/', '?', ';', ' ', ',', ')']).next()?;
    let is_host = host.starts_with(char::is_alphanumeric)
        && host.chars().all(|c| c.is_ascii_alphanumeric() || c == '.' || c == '-')
        && !lists("db sqlite sqlite3 duckdb sock", host.rsplit('.').next()?);
    (is_host && is_remote_database(host)).then_some(host)
}

/// Whether a path is in a temp directory, or is one that a test framework provides.
pub(in crate::code) fn is_scratch(cx: &Context<'_>, path: &Path) -> bool {
    let is_kept = path.starts_with(cx.workspace.project()) || path.starts_with(cx.workspace.home());
    let is_in_temp = cx.workspace.temp.iter().any(|temp| path.starts_with(temp)) && !is_kept;
    is_in_temp || path.to_string_lossy().starts_with(FIXTURE)
}
