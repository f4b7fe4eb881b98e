//! `install`, `uninstall` and `doctor`.

use std::fs;

use serde_json::{Value, json};
use wiremock::ResponseTemplate;

use crate::home::{CONFIG, Home};
use crate::server::{Server, reply};

const SETTINGS: &str = "~/.claude/settings.json";
const POLICY: &str = "~/.gemini/policies/automode.toml";

fn text(home: &Home, name: &str) -> Option<String> {
    fs::read_to_string(home.path(name)).ok()
}

#[track_caller]
fn says(home: &Home, arguments: &[&str], status: i32, words: &str) {
    let (actual, printed) = home.run(arguments);
    assert!(actual == status && printed.contains(words), "status {actual}:\n{printed}");
}

#[test]
fn install_is_shown_idempotent_and_undone() {
    let (home, original) = (Home::new(), "{ \"theme\": \"dark\" }");
    home.put(SETTINGS, original);
    says(&home, &["install", "--dry-run"], 0, "\"onFailure\": \"block\"");
    assert_eq!(text(&home, SETTINGS).unwrap(), original);
    says(&home, &["doctor"], 1, "fix: run `automode install claude-code`");

    says(&home, &["install"], 0, "Installed.");
    says(&home, &["install"], 0, "Nothing to change.");
    says(&home, &["doctor"], 0, "stopped a trial call");
    says(&home, &["doctor"], 0, "has not fired yet");
    assert_eq!((text(&home, CONFIG), home.log()), (None, vec![]));
    home.bash("pwd");
    says(&home, &["doctor"], 0, "just now; after a call never");

    says(&home, &["uninstall"], 0, "Uninstalled.");
    assert_eq!(text(&home, SETTINGS).unwrap(), original);
    says(&home, &["uninstall"], 0, "Nothing to change.");
}

#[test]
fn a_broken_file_holds_up_only_its_own_host() {
    let home = Home::new();
    home.put(SETTINGS, "{");
    says(&home, &["install", "claude-code", "codex"], 1, "cannot change Claude Code");
    assert_eq!(text(&home, SETTINGS).unwrap(), "{");
    says(&home, &["doctor", "codex"], 0, "stopped a trial call");
}

#[test]
fn yes_alone_loosens_nothing() {
    let home = Home::new();
    says(&home, &["install", "gemini", "--yes"], 0, "without --loosen");
    assert_eq!(text(&home, POLICY), None);
    says(&home, &["install", "gemini", "--loosen"], 0, "automode.toml");
    assert!(text(&home, POLICY).is_some());
}

#[test]
fn a_key_is_never_written_or_sent_to_another_server() {
    let (mut home, gateway) = (Home::new(), Server::new());
    gateway.answer("/v1/messages", reply("<block>no</block>"));
    home.variables.extend([("ANTHROPIC_API_KEY", "gateway-key".into()), ("ANTHROPIC_BASE_URL", gateway.url())]);
    home.put(CONFIG, "# mine\n[classifier]\nprovider = \"openai\"\napi_key = \"old-key\"\nmode = \"fast\"\n");
    let install = ["install", "--provider", "anthropic", "--routine-push"];
    says(&home, &install, 0, "records your choices");
    says(&home, &install, 0, "Nothing to change.");
    let config = text(&home, CONFIG).unwrap();
    assert!(["# mine", "mode = \"fast\"", "routine_push = true"].iter().all(|kept| config.contains(kept)), "{config}");
    assert!(!config.contains("gateway-key") && config.contains("\n# api_key = \"old-key\""), "{config}");

    says(&home, &["doctor"], 0, "judged a trial call");
    assert_eq!(gateway.requests()[0].headers["x-api-key"], "gateway-key");
    for response in [ResponseTemplate::new(401), reply("hello")] {
        gateway.answer("/v1/messages", response);
        says(&home, &["doctor"], 1, "FAULT  model");
    }
    home.append(CONFIG, "\n[network]\nca_file = '~/ca.pem'");
    says(&home, &["doctor"], 1, "the path must be absolute");
}

#[test]
fn a_client_as_the_model_is_pinned() {
    let mut home = Home::new();
    home.variables.push(("PATH", format!(".:{}", home.path("~/bin").display())));
    home.put("claude", "");
    says(&home, &["install", "--provider", "claude"], 1, "`claude` is not on the PATH");
    says(&home, &["install", "--provider", "ollama"], 1, "--model");
    home.put("~/bin/claude", "");
    says(&home, &["install", "--provider", "claude"], 0, "Installed.");
    let config = text(&home, CONFIG).unwrap();
    let pins = [("command = [", "~/bin/claude"), ("HOME = ", "~/"), ("PATH = ", "~/bin")];
    assert!(
        pins.iter().all(|(key, path)| config.contains(&format!("{key}\"{}\"", home.path(path).display()))),
        "{config}"
    );
}

#[test]
fn the_models_at_hand_are_offered() {
    let (home, ollama) = (Home::new(), Server::new());
    let tags = json!({ "models": [{ "name": "judge:8b" }, { "name": "text-embed" }] });
    ollama.answer("/api/tags", ResponseTemplate::new(200).set_body_json(tags));
    let mut locations = automode_app::Locations::in_home(home.path("~/"));
    locations.variables.extend([("OLLAMA_HOST".into(), ollama.url()), ("OPENAI_API_KEY".into(), "key".into())]);
    let offers = automode_app::App::new(locations).model_offers();
    let offers: Vec<_> = offers.iter().map(|offer| format!("{:?} {:?}", offer.kind, offer.model)).collect();
    assert_eq!(offers, ["OpenAi None", "Ollama Some(\"judge:8b\")", "None None"]);
}

#[test]
fn doctor_gives_each_fault_its_fix() {
    let registering =
        |command: &str| json!({ "hooks": { "PreToolUse": [{ "hooks": [{ "command": command }] }] } }).to_string();
    let cases = [
        (CONFIG, "enabeld = 1".into(), "automode failed"),
        (".claude/settings.json", r#"{"disableAllHooks": true}"#.into(), "switches the hook off"),
        (SETTINGS, registering("/gone/automode hook claude-code"), "the hook does not run"),
        (SETTINGS, registering("true hook claude-code --config /c --state /s"), "let a trial call pass"),
        (SETTINGS, registering("true hook claude-code --config /c --state /s"), "the hook uses /s"),
    ];
    for (name, content, fault) in cases {
        let home = Home::new();
        says(&home, &["install"], 0, "Installed.");
        home.put(name, content);
        let (status, printed) = home.run(&["doctor", "--json"]);
        let findings = printed.lines().map(|line| line.parse::<Value>().unwrap());
        let faults: Vec<_> = findings.filter(|finding| finding["health"] == "fault").collect();
        assert!(status == 1 && faults.iter().all(|finding| finding["fix"].is_string()), "{printed}");
        assert!(faults.iter().any(|finding| finding["text"].as_str().unwrap().contains(fault)), "{printed}");
    }
}

#[test]
fn a_prompt_from_an_ask_rule_that_the_gate_does_not_follow_stays_open() {
    let cases = [("", "Bash(make:*)", true), ("", "Bash(pwd", false), ("host_rules = false", "Bash(pwd)", false)];
    for (config, rule, is_closed) in cases {
        let home = Home::new();
        home.put(CONFIG, config);
        home.put(SETTINGS, json!({ "permissions": { "ask": [rule] } }).to_string());
        let answer = home.send(&home.payload("PermissionRequest", "Bash", json!({ "command": "pwd" })));
        assert_eq!(answer["hookSpecificOutput"]["decision"]["behavior"] == "allow", is_closed, "{rule}");
    }
}
