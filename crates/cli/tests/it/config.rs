use serde_json::{Value, json};
use wiremock::ResponseTemplate;

use crate::home::{Answer, CONFIG, Home};
use crate::server::Server;

#[test]
fn a_broken_file_softens_no_denial() {
    for broken in [".automode.toml", ".claude/settings.json"] {
        let home = Home::new();
        home.put(CONFIG, "[permissions]\ndeny = ['Bash(terraform:*)']");
        home.put(broken, "oops = 1");
        home.bash("terraform apply").is("deny", "matches the deny rule");
        home.bash("rm -rf ~").is("deny", broken);
        home.bash("ls").is("ask", broken);
    }
}

#[test]
fn no_secret_of_the_config_is_printed() {
    let home = Home::new();
    for (text, shown) in [
        ("[classifier]\nbase_url = 'https://models.test/v1?key=opensesame'", "https://models.test/v1?[masked]"),
        ("[classifier]\napi_key_command = ['vault', '--token', 'opensesame']", "--token"),
        ("[classifier]\napi_key_command = 'echo opensesame'", "expected a sequence"),
        ("[network]\nproxy = 'http://dev:open/opensesame@proxy.test:3128'", "http://[masked]@proxy.test:3128"),
    ] {
        home.put(CONFIG, text);
        let (_, output) = home.run(&["config"]);
        assert!(output.contains(shown) && !output.contains("opensesame"), "{output}");
    }
}

#[test]
fn a_fault_is_named_by_file_and_line() {
    let home = Home::new();
    for (text, cause) in [
        ("\n[permissions]\ndney = []", "config.toml:3: unknown field `dney`"),
        ("[permissions]\ndeny = ['Bash(rm']", "config.toml:2: rule `Bash(rm` lacks its closing"),
        ("enabled = 'maybe'", "config.toml:1: unknown variant `maybe`"),
        ("[limits]\ndenials_in_a_row = 0", "config.toml:2"),
        ("[classifier]\ntimeout_seconds = 90", "config.toml:2: `timeout_seconds` can be at most 45"),
        ("version = 2\nnew_key = 1", "needs a newer automode"),
        ("enabled = false", "or \"disabled\""),
        ("routine_push = ", "config.toml:1"),
    ] {
        home.put(CONFIG, text);
        let (status, output) = home.run(&["config"]);
        assert!(status == 1 && output.contains(cause), "{text}: {output}");
        home.bash("ls").is("ask", cause);
        assert_eq!(home.log().pop().unwrap()["tier"], "fault");
    }
    assert_eq!(home.run(&["mode", "off"]), (0, "off\n".into()));
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let home = Home::new();
    let clean = "version = 1\n[permissions]\ndeny = [\"Bash(ls:*)\"]\n";
    let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [
        format!("\u{feff}{clean}").into(),
        clean.replace('\n', "\r\n\r\n").into(),
        clean.replace("Bash", "bash").into(),
        utf16,
    ] {
        home.put(CONFIG, saved);
        home.bash("ls").is("deny", "deny rule");
    }
}

#[test]
fn a_project_only_tightens_until_that_exact_file_is_trusted() {
    let home = Home::new();
    let text = "enabled = 'disabled'\n[permissions]\nallow = ['Bash(frob:*)']\ndeny = ['Bash(wc:*)']\n[policy]\nallow = ['LOOSER']\nsoft_deny = ['TIGHTER']";
    home.put(".automode.toml", text);
    home.bash("frob").is("", "");
    home.bash("ls").is("allow", "");
    home.bash("wc README.md").is("deny", "");
    let prompt = home.run(&["prompt", "frob"]).1;
    assert!(prompt.contains("TIGHTER") && !prompt.contains("LOOSER"));
    assert!(home.run(&["config"]).1.contains("until you run `automode trust`"));

    home.put(".automode.toml", text.replace("disabled", "enabled"));
    assert_eq!(home.run(&["trust"]).0, 1, "there is no terminal");
    assert_eq!(home.run(&["trust", "--yes"]).0, 0);
    home.bash("frob").is("allow", "");
    home.append(".automode.toml", "\n# changed");
    home.bash("frob").is("", "");
}

#[test]
fn each_setting_shows_its_source_and_no_key() {
    let mut home = Home::new();
    home.put(CONFIG, "[classifier]\nprovider = 'anthropic'\nmodel = 'a'\napi_key = 'opensesame'");
    home.variables.push(("AUTOMODE_MODEL", "b".into()));
    let (_, text) = home.run(&["config", "--json"]);
    let report: Value = serde_json::from_str(&text).unwrap();
    let setting = |key: &str| {
        report["settings"]
            .as_array()
            .unwrap()
            .iter()
            .find(|entry| entry["key"] == key)
            .map(|entry| json!([entry["value"], entry["source"]["kind"]]))
    };
    assert_eq!(setting("classifier.model"), Some(json!(["b", "variable"])));
    assert_eq!(setting("classifier.provider"), Some(json!(["anthropic", "user"])));
    assert_eq!(setting("limits.denials_in_a_row"), Some(json!([3, "default"])));
    assert!(!text.contains("opensesame") && !home.run(&["config"]).1.contains("opensesame"));
}

#[test]
fn a_key_goes_only_to_the_server_that_its_file_names() {
    let mut home = Home::new();
    let server = Server::model_for(&mut home);
    home.variables.push(("ANTHROPIC_API_KEY", "opensesame".into()));
    let own_url = format!("base_url = '{}'", server.url());
    for (lines, is_sent) in [
        (String::new(), false),
        ("api_key = 'opensesame'".to_owned(), false),
        ("api_key_command = ['echo', 'opensesame']\nbase_url = 'http://localhost:1'".to_owned(), false),
        (format!("api_key = 'opensesame'\n{own_url}"), true),
        (format!("api_key_env = 'ANTHROPIC_API_KEY'\n{own_url}"), true),
        (format!("api_key_command = ['echo', 'opensesame']\n{own_url}"), true),
    ] {
        home.put(CONFIG, format!("[classifier]\n{lines}"));
        home.bash("frob ok").is("allow", "");
        let headers = server.requests().pop().unwrap().headers;
        assert_eq!(headers.values().any(|value| value.to_str().unwrap().contains("opensesame")), is_sent, "{lines}");
    }
}

#[test]
fn the_mode_is_the_users_choice_unless_the_kill_switch_is_thrown() {
    let home = Home::new();
    let with_flag = || {
        let payload = home.payload("PreToolUse", "Bash", json!({ "command": "ls" })).to_string();
        Answer::of(home.start(&["hook", "claude-code", "--auto"], payload.as_bytes()))
    };
    assert_eq!(home.run(&["mode"]), (0, "auto\n".into()));
    assert_eq!(home.run(&["mode", "off"]), (0, "off\n".into()));
    home.bash("ls").is("", "");
    home.bash("rm -rf ~").is("deny", "");
    with_flag().is("allow", "");

    home.put(CONFIG, "enabled = 'disabled'");
    with_flag().is("", "");
    assert_eq!(home.run(&["mode", "auto"]).0, 1);
}

#[test]
fn the_remote_switch_is_fetched_before_tier_3_and_kept_when_unreachable() {
    let (mut home, remote) = (Home::new(), Server::new());
    let model = Server::model_for(&mut home);
    let serve = |status, body: &str| remote.answer("/switch", ResponseTemplate::new(status).set_body_string(body));
    home.put(CONFIG, format!("[remote]\nurl = '{}/switch'\nrefresh_seconds = 0", remote.url()));
    serve(200, "enabled = 'enabled'");
    home.bash("frob ok").is("allow", "");

    serve(200, r#"{"enabled": "disabled"}"#);
    home.bash("ls").is("allow", "");
    assert_eq!(remote.requests().len(), 0, "a routine call never waits for the network");
    home.bash("frob ok").is("", "");
    home.bash("ls").is("", "");
    assert_eq!(model.requests().len(), 1);

    for (status, body) in [(500, "enabled = 'enabled'"), (200, "<html>")] {
        serve(status, body);
        assert!(home.run(&["mode"]).1.starts_with("off"));
    }
    serve(200, "enabled = 'enabled'");
    home.send(&home.payload("SessionStart", "", Value::Null));
    home.bash("ls").is("allow", "");
}

#[test]
fn managed_config_has_the_last_word() {
    use automode_app::{App, Locations, check};
    use automode_core::{Action, Verdict};

    let home = Home::new();
    home.put(
        "~/managed.toml",
        "routine_push = false\n[permissions]\ndeny = ['Bash(frob:*)']\n[policy]\nsoft_deny = ['BASELINE']",
    );
    home.put(CONFIG, "routine_push = true\n[permissions]\nallow = ['Bash(frob:*)']\n[policy]\nsoft_deny = ['OWN']\nforce_external = true");
    let app = App::new(Locations { managed: home.path("~/managed.toml"), ..Locations::in_home(home.path("~/")) });
    let call = check::Call::new(Action::bash("frob"), home.path(""));
    assert!(!app.config(&call.project).unwrap().values.routine_push);
    assert_eq!(app.check(&call).unwrap().decision.verdict, Verdict::Deny);
    let system = app.prompt(&call).unwrap().remove(0).request.system.text;
    assert!(system.contains("BASELINE") && system.contains("OWN"));

    let payload = home.payload("PreToolUse", "Bash", json!({ "command": "frob" })).to_string();
    let reply = app.hook(automode_hosts::Host::ClaudeCode, payload.as_bytes(), false).stdout;
    assert!(reply.contains("managed deny") && !reply.contains("automode approve"), "{reply}");
}
