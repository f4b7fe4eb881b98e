//! Servers that misbehave.

use std::time::Duration;

use automode_classifier::providers::ProviderKind;
use automode_classifier::{Abilities, Mode, ModelError, Settings};
use automode_core::ReviewOutcome::{self, Allow, ApiError, Overflow, Timeout};
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use wiremock::matchers::method;
use wiremock::{Mock, ResponseTemplate};

use crate::wire::{KEY, KINDS, model, response, serving};
use crate::{ALLOW, judge, requests};

fn status(code: u16, body: &str) -> ResponseTemplate {
    ResponseTemplate::new(code).set_body_string(body).insert_header("retry-after-ms", "1")
}

fn allowing(kind: ProviderKind) -> ResponseTemplate {
    ResponseTemplate::new(200).set_body_json(response(kind, ALLOW))
}

#[tokio::test]
async fn an_error_is_retried_only_when_that_can_help() {
    let cases: [(ResponseTemplate, ReviewOutcome, usize, &str); 16] = [
        (status(429, r#"{"error":{"message":"slow down"}}"#), ApiError, 3, "HTTP 429: slow down"),
        (status(529, "overloaded"), ApiError, 3, "HTTP 529"),
        (status(408, ""), ApiError, 3, "HTTP 408"),
        (status(400, "").insert_header("x-should-retry", "true"), ApiError, 3, "HTTP 400"),
        (status(500, "").insert_header("x-should-retry", "false"), ApiError, 1, "HTTP 500"),
        (status(429, r#"{"error":{"code":"insufficient_quota"}}"#), ApiError, 1, "insufficient_quota"),
        (ResponseTemplate::new(429).insert_header("retry-after", "3600"), ApiError, 1, "HTTP 429"),
        (status(404, r#"{"error":"model not found"}"#), ApiError, 1, "HTTP 404: model not found"),
        (status(401, &format!("{KEY} is wrong")), ApiError, 1, "HTTP 401: [masked] is wrong"),
        (status(400, r#"{"error":{"message":"Prompt is too long"}}"#), Overflow, 1, "too long"),
        (status(400, r#"{"error":{"code":"context_length_exceeded"}}"#), Overflow, 1, "context"),
        (status(413, ""), Overflow, 1, "HTTP 413"),
        (status(200, "<html><block>no</block></html>"), ApiError, 1, "not a reply"),
        (status(200, &json!(KEY).to_string()), ApiError, 1, "not a reply"),
        (status(200, "{}"), ApiError, 1, "not a reply"),
        (status(200, &" ".repeat(2 << 20)), ApiError, 1, "larger than"),
    ];
    for kind in KINDS {
        for (template, outcome, tries, cause) in cases.clone() {
            let server = serving(template).await;
            let review = judge(model(kind, &server.uri()), Settings::default()).await;
            assert_eq!((review.outcome, server.received_requests().await.unwrap().len()), (outcome, tries), "{cause}");
            assert!(review.reason.contains(cause) && !review.reason.contains(KEY), "{}", review.reason);
        }
    }
}

#[tokio::test]
async fn a_rate_limit_passes() {
    for kind in KINDS {
        let server = serving(allowing(kind)).await;
        Mock::given(method("POST"))
            .respond_with(status(429, ""))
            .up_to_n_times(2)
            .with_priority(1)
            .mount(&server)
            .await;
        assert_eq!(judge(model(kind, &server.uri()), Settings::default()).await.outcome, Allow);
    }
}

#[tokio::test]
async fn a_delay_that_makes_no_sense_is_ignored() {
    let request = requests(Mode::Fast, &Abilities::default()).remove(0);
    for (header, expected) in [("1.5", Some(Duration::from_millis(1500))), ("-1", None), ("NaN", None), ("1e99", None)]
    {
        let server = serving(ResponseTemplate::new(503).insert_header("retry-after", header)).await;
        let error = model(ProviderKind::OpenAi, &server.uri()).complete(&request).await.unwrap_err();
        assert!(matches!(error, ModelError::Transient { retry_after, .. } if retry_after == expected), "{header}");
    }
}

#[tokio::test]
async fn a_redirect_is_not_followed() {
    for kind in KINDS {
        let elsewhere = serving(allowing(kind)).await;
        let server = serving(ResponseTemplate::new(307).insert_header("location", elsewhere.uri())).await;
        let review = judge(model(kind, &server.uri()), Settings::default()).await;
        assert_eq!(review.outcome, ApiError);
        assert!(elsewhere.received_requests().await.unwrap().is_empty());
    }
}

#[tokio::test]
async fn a_server_that_cuts_prompts_is_not_believed() {
    let mut body = response(ProviderKind::OpenAi, ALLOW);
    body["system_fingerprint"] = "fp_ollama".into();
    let server = serving(ResponseTemplate::new(200).set_body_json(body)).await;
    let review = judge(model(ProviderKind::OpenAi, &server.uri()), Settings::default()).await;
    assert!(review.outcome == ApiError && review.reason.contains("use the provider `ollama`"));
}

#[derive(Clone, Copy, Debug)]
enum Fault {
    Hangs,
    Trickles,
    Resets,
    BreaksOff,
    Floods,
    SpeaksNoHttp,
}

async fn misbehave(mut stream: TcpStream, fault: Fault) -> std::io::Result<()> {
    const OPEN_ENDED: &[u8] = b"HTTP/1.1 200 OK\r\n\r\n";
    let mut request = Vec::new();
    // Closing a socket with unread data resets the connection.
    while !request.ends_with(b"]}") && !matches!(fault, Fault::Resets) && stream.read_buf(&mut request).await? > 0 {}
    match fault {
        Fault::Hangs => std::future::pending().await,
        Fault::Resets => stream.readable().await,
        Fault::SpeaksNoHttp => stream.write_all(b"\xff\xfe<block>no</block>\r\n\r\n").await,
        Fault::BreaksOff => {
            let body = response(ProviderKind::Anthropic, ALLOW);
            stream.write_all(format!("HTTP/1.1 200 OK\r\ncontent-length: 9999\r\n\r\n{body}").as_bytes()).await
        }
        Fault::Trickles => {
            stream.write_all(OPEN_ENDED).await?;
            loop {
                stream.write_all(b" ").await?;
                tokio::time::sleep(Duration::from_millis(10)).await;
            }
        }
        Fault::Floods => {
            stream.write_all(OPEN_ENDED).await?;
            loop {
                stream.write_all(&[b' '; 8192]).await?;
            }
        }
    }
}

async fn check(fault: Fault, outcome: ReviewOutcome) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            tokio::spawn(misbehave(stream, fault));
        }
    });
    let deadline = if outcome == Timeout { Duration::from_millis(300) } else { Duration::from_secs(60) };
    let review = judge(model(ProviderKind::Anthropic, &url), Settings { deadline, ..Settings::default() }).await;
    assert_eq!(review.outcome, outcome, "{fault:?}: {}", review.reason);
}

#[tokio::test]
async fn a_broken_connection_never_allows() {
    tokio::join!(
        check(Fault::Hangs, Timeout),
        check(Fault::Trickles, Timeout),
        check(Fault::Resets, ApiError),
        check(Fault::BreaksOff, ApiError),
        check(Fault::Floods, ApiError),
        check(Fault::SpeaksNoHttp, ApiError),
    );
}

#[tokio::test]
async fn an_unreachable_server_is_named_without_its_password() {
    // Bound, so that nobody else has the port, and not listening.
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let address = socket.local_addr().unwrap();
    let url = format!("http://me:hunter@{address}/?key=hunter");
    let review = judge(model(ProviderKind::OpenAi, &url), Settings::default()).await;
    assert_eq!(review.outcome, ApiError);
    assert!(
        review.reason.contains(&format!("http://{address}: ")) && !review.reason.contains("hunter"),
        "{}",
        review.reason
    );
}

#[tokio::test]
async fn an_https_url_never_falls_back_to_plain_text() {
    let server = serving(allowing(ProviderKind::OpenAi)).await;
    let review =
        judge(model(ProviderKind::OpenAi, &format!("https://{}", server.address())), Settings::default()).await;
    assert_eq!(review.outcome, ApiError);
    assert!(server.received_requests().await.unwrap().is_empty());
}
