//! A tool's output, as bytes, as a stream and as JSON.
#![no_main]

use automode_injection_probe::{MAX_FINDINGS, MAX_MARKS, Source, marks, scan, scan_json, scan_reader};
use serde_json::Value;

libfuzzer_sys::fuzz_target!(|output: &[u8]| {
    let source = [Source::Unknown, Source::Web, Source::Api, Source::File("README.md")][output.len() % 4];
    let report = scan(output, source);
    assert_eq!(report, scan_reader(output, source).unwrap());
    assert!(report.findings.len() <= MAX_FINDINGS);
    for finding in &report.findings {
        assert!((0.5..=1.0).contains(&finding.score));
        assert!(output.get(finding.span.clone()).is_some());
    }
    if let Ok(text) = str::from_utf8(output) {
        assert!(report.findings.iter().all(|finding| text.get(finding.span.clone()).is_some()));
        assert!(marks(text).len() <= MAX_MARKS);
    }
    if let Ok(value) = serde_json::from_slice::<Value>(output) {
        for finding in scan_json(&value, source).findings {
            assert!(value.pointer(&finding.pointer.unwrap()).is_some());
        }
    }
});
