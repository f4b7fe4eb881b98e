use automode_core::{Action, Call, Excerpt, Span, abridge, printable};
use proptest::prelude::*;
use serde_json::json;

#[test]
fn no_writing_tool_is_allowlisted() {
    let input =
        json!({ "file_path": "a", "pattern": "b", "content": "", "old_string": "", "new_string": "", "command": "ls" });
    for tool in
        ["Read", "Grep", "Glob", "LSP", "TodoWrite", "TaskStop", "AskUserQuestion", "SendMessage", "classify_result"]
    {
        assert!(Action::new(tool, input.clone()).call().is_allowlisted(), "{tool}");
    }
    for tool in ["Write", "Edit", "Bash", "Monitor", "Agent", "CronCreate", "mcp__fs__Read", "read"] {
        assert!(!Action::new(tool, input.clone()).call().is_allowlisted(), "{tool}");
    }
}

#[test]
fn a_built_in_tool_with_the_wrong_input_is_malformed() {
    assert_eq!(Action::new("Read", json!({ "file_path": ["a"] })).call(), Call::Malformed { field: "file_path" });
    assert_eq!(Action::new("Grep", json!({ "pattern": "a", "path": 1 })).call(), Call::Malformed { field: "path" });
}

#[test]
fn a_fingerprint_ignores_only_what_changes_nothing() {
    let with = |more: serde_json::Value| {
        let mut action = Action::bash("ls").with_id("1");
        action.input.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        action.fingerprint()
    };
    let plain = Action::bash("ls").fingerprint();
    assert_eq!(with(json!({ "description": "List" })), plain);
    assert_ne!(with(json!({ "dangerouslyDisableSandbox": true })), plain);
    assert_ne!(Action::bash("ls").in_dir("/etc").fingerprint(), plain);
}

#[test]
fn control_characters_are_escaped() {
    assert_eq!(printable("a\x1b[2K\r\u{202e}é"), "a\\u{1b}[2K\\r\\u{202e}é");
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn any_span_of_any_text_gives_an_excerpt(text in "[aé日\n]{0,300}", start in 0usize..1000, end in 0usize..1000) {
        let excerpt = Excerpt::new("file", &text, Span { start, end });
        prop_assert!(text.lines().nth(excerpt.line - 1).unwrap_or_default().contains(&excerpt.text));
        prop_assert!(excerpt.text.get(excerpt.span.start..excerpt.span.end).is_some());
    }

    #[test]
    fn abridging_keeps_to_its_limit(text in "[aé日]{0,100}", limit in 0usize..200) {
        prop_assert!(abridge(&text, limit).len() <= limit + "…[300 bytes cut]…".len());
    }
}
