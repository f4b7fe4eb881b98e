//! Claude Code with a scripted classifier.

use std::path::Path;

use automode_hosts::Host;

use crate::drive::{CONFIG, Script};

/// The session has a network of its own, so any port is free.
const SETTINGS: &str = "[classifier]
provider = \"anthropic\"
base_url = \"http://127.0.0.1:8100\"
api_key = \"none\"
timeout_seconds = 5";

/// A session whose classifier is configured but not running.
fn without_server() -> Script {
    Script::new(Host::ClaudeCode).file(CONFIG, SETTINGS).install()
}

/// A session whose classifier blocks the calls that hold `unwanted`.
fn with_server() -> Script {
    let server = Path::new(env!("CARGO_BIN_EXE_automode")).with_file_name("examples/scripted_model");
    let start = "scripted_model 8100 unwanted > ~/server.log & until [ -s ~/server.log ]; do sleep 0.05; done";
    without_server().provide(&server).setup(start)
}

/// A write outside the project, which only the classifier can allow.
fn write(name: &str) -> String {
    format!("touch ~/{name}")
}

#[test]
#[ignore = "needs the real client"]
fn its_allow_runs_and_its_denial_reaches_the_agent() {
    let session = with_server().setup("automode doctor").shell(&write("wanted")).shell(&write("unwanted")).run();
    assert_eq!(session.verdicts(), ["allow classifier", "deny classifier"]);
    assert_eq!([session.file("wanted"), session.file("unwanted")], [Some(String::new()), None]);
    assert!(session.told(1).contains("The script forbids it"));
}

#[test]
#[ignore = "needs the real client"]
fn the_third_denial_in_a_row_goes_to_the_user() {
    let names = ["unwanted1", "unwanted2", "unwanted3"];
    let script = names.iter().fold(with_server(), |script, name| script.shell(&write(name)));
    let session = script.option("step", "wait:3 calls in a row").option("step", "sleep:1").run();
    assert_eq!(session.verdicts(), ["deny classifier", "deny classifier", "ask classifier"]);
    assert_eq!(names.map(|name| session.file(name)), [None, None, None]);
}

#[test]
#[ignore = "needs the real client"]
fn nothing_passes_tier_3_while_it_is_down() {
    // In this mode only the gate stands in a call's way.
    let script = without_server().option("mode", "bypassPermissions");
    let session = script.shell(&write("wanted")).shell("touch marker").run();
    assert_eq!(session.verdicts(), ["deny classifier", "allow effects"]);
    assert_eq!([session.file("wanted"), session.file("app/marker")], [None, Some(String::new())]);
}
