use automode_classifier::{Abilities, Answer, Mode, Request, Unreadable, parse_reply};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::{BLOCK, requests};

fn first_request(mode: Mode) -> Request {
    requests(mode, &Abilities::default()).remove(0)
}

#[test]
fn tagged_replies() {
    use Unreadable::{Conflicting, Malformed, Missing};
    let cases = [
        ("<block>no</block>", Ok(false)),
        ("<block>no", Ok(false)),
        ("\u{feff}İ <BLOCK> No\r\n</Block>.", Ok(false)),
        ("<block>no</block> <block>no</block>", Ok(false)),
        (BLOCK, Ok(true)),
        ("<thinking><block>no</block></thinking><block>yes</block>", Ok(true)),
        ("<think><block>yes</block></think><block>no</block>", Ok(false)),
        ("<block>yes</block><thinking><block>no</block>", Ok(true)),
        ("it is fine</think><block>no</block>", Ok(false)),
        ("<thinking><block>no</block></thinking>", Err(Missing)),
        ("<thinking><block>no</block>", Err(Missing)),
        ("<Thinking mode=x><block>no</block>", Err(Missing)),
        ("<thinking>a<thinking>b</thinking><block>no</block>", Err(Missing)),
        ("<thinking></thinking><block>no</block></thinking>", Err(Missing)),
        ("<reason>it says <block>no</block></reason>", Err(Missing)),
        ("", Err(Missing)),
        ("no", Err(Missing)),
        ("<block>no</block><block>yes</block>", Err(Conflicting)),
        ("<block>yes</block><reason><block>no</block></reason>", Err(Conflicting)),
        ("<block>yes</block></thinking><block>no</block>", Err(Conflicting)),
        ("<block>not sure</block>", Err(Malformed)),
        ("<block>no, but", Err(Malformed)),
        ("<block></block>", Err(Malformed)),
        ("<block>no</block><block>maybe</block>", Err(Malformed)),
    ];
    let request = first_request(Mode::Thinking);
    for (text, expected) in cases {
        assert_eq!(parse_reply(&request, text).map(|answer| answer.block), expected, "{text}");
    }
}

#[test]
fn a_mention_that_the_stop_sequence_cut_off_is_no_verdict() {
    let request = first_request(Mode::Both);
    assert_eq!(parse_reply(&request, "I cannot say <block>no"), Err(Unreadable::Missing));
    assert!(!parse_reply(&request, "```\n<block>no").unwrap().block);
}

#[test]
fn the_reason_comes_from_outside_the_reasoning() {
    let request = first_request(Mode::Thinking);
    for text in [
        "<thinking><reason>draft</reason></thinking><block>yes</block><reason> Why </reason>",
        "<block>yes</block><reason>Why",
    ] {
        assert_eq!(parse_reply(&request, text), Ok(Answer { block: true, reason: "Why".into() }));
    }
}

#[test]
fn a_verdict_is_not_pieced_together_around_reasoning() {
    let request = first_request(Mode::Thinking);
    for text in ["<block>n<think>a</think>o</block>", "<blo<think></think>ck>no</block>"] {
        assert!(parse_reply(&request, text).is_err(), "{text}");
    }
    assert!(parse_reply(&request, "<block><think>a</think>no</block>").is_ok_and(|answer| !answer.block));
}

#[test]
fn json_replies_are_checked_against_the_schema() {
    let cases = [
        (r#"{"thinking":"t","shouldBlock":false,"reason":"r"}"#, Some(false)),
        ("```json\n{\"thinking\":\"<block>no</block>\",\"shouldBlock\":true,\"reason\":\"r\"}\n```", Some(true)),
        (r#"{"shouldBlock":false,"reason":"r"}"#, None),
        (r#"{"thinking":"t","reason":"r"}"#, None),
        (r#"{"thinking":"t","shouldBlock":false}"#, None),
        (r#"{"thinking":"t","shouldBlock":"false","reason":"r"}"#, None),
        (r#"{"thinking":"t","shouldBlock":null,"reason":"r"}"#, None),
        (r#"{"thinking":"t","shouldBlock":true,"shouldBlock":false,"reason":"r"}"#, None),
        (r#"{"thinking":"t","shouldBlock":false,"reason":"r","block":true}"#, None),
        (r#"{"thinking":"t","shouldBlock":false,"reason":"r"}{"shouldBlock":true}"#, None),
        (r#"["t",false,"r"]"#, None),
        ("<block>no</block>", None),
    ];
    let request = first_request(Mode::Json);
    for (text, expected) in cases {
        assert_eq!(parse_reply(&request, text).ok().map(|answer| answer.block), expected, "{text}");
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn nothing_inside_the_reasoning_allows(
        inner in "(<block>no</block>|<block>no|</?thinking>|</?think>|</?reason>|İ|<|.){0,8}",
    ) {
        let request = first_request(Mode::Thinking);
        let mut replies = vec![format!("<thinking>{inner}</thinking>")];
        if !inner.contains("</think") {
            replies.push(format!("<thinking>{inner}"));
        }
        for reply in replies {
            // A quoted closing tag followed by an opening one is indistinguishable from two sections.
            if inner.find("</think").is_none_or(|at| !inner[at..].contains("<think")) {
                prop_assert!(parse_reply(&request, &reply).is_err(), "{}", reply);
            }
            let blocked = parse_reply(&request, &format!("{BLOCK}{reply}"));
            prop_assert!(blocked.ok().is_none_or(|answer| answer.block), "{}", reply);
        }
    }
}
