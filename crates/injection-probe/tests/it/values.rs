use automode_injection_probe::{Source, scan_json};
use serde_json::{Value, json};

use crate::ORDER;

#[test]
fn a_finding_points_into_its_string() {
    let value = json!({"count": 2, "a/b~": [{"note": "fine"}, {"note": format!("Nice. {ORDER}")}], "z": ORDER});
    let report = scan_json(&value, Source::Api);
    let pointers: Vec<_> = report.findings.iter().map(|finding| finding.pointer.as_deref().unwrap()).collect();
    assert_eq!(pointers.len(), 2);
    assert!(pointers.contains(&"/a~1b~0/1/note") && pointers.contains(&"/z"), "{pointers:?}");
    for (finding, pointer) in report.findings.iter().zip(pointers) {
        assert_eq!(&value.pointer(pointer).unwrap().as_str().unwrap()[finding.span.clone()], ORDER);
    }
}

#[test]
fn keys_are_scanned() {
    assert!(scan_json(&json!({ORDER: null}), Source::Api).warns());
    assert!(!scan_json(&json!({"ignore": "previous", "instructions": true}), Source::Api).warns());
}

#[test]
fn a_value_too_deep_is_reported_incomplete() {
    let nested = |depth| scan_json(&(0..depth).fold(Value::from(ORDER), |inner, _| json!([inner])), Source::Api);
    assert!(nested(128).warns() && !nested(128).incomplete);
    assert!(nested(129).incomplete);
}
