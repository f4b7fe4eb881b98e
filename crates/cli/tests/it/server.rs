//! A scripted model and remote config, on loopback.

use serde_json::{Value, json};
use tokio::runtime::{Builder, Runtime};
use wiremock::matchers::path;
use wiremock::{Mock, MockServer, Request, ResponseTemplate};

use crate::home::Home;

pub(crate) struct Server {
    runtime: Runtime,
    server: MockServer,
}

impl Server {
    pub(crate) fn new() -> Self {
        let runtime = Builder::new_current_thread().enable_all().build().unwrap();
        Self { server: runtime.block_on(MockServer::builder().start()), runtime }
    }

    /// A model that allows `frob ok` and blocks all else, which `home` is set up to use.
    pub(crate) fn model_for(home: &mut Home) -> Self {
        let server = Self::new();
        let judge = |request: &Request| {
            let body = String::from_utf8_lossy(&request.body);
            let is_ok = body.rsplit("</transcript>").next().unwrap().contains("frob ok");
            reply(if is_ok { "<block>no</block>" } else { "<block>yes</block><reason>Nobody asked for it.</reason>" })
        };
        server.runtime.block_on(Mock::given(path("/v1/messages")).respond_with(judge).mount(&server.server));
        home.variables.extend([("AUTOMODE_PROVIDER", "anthropic".to_owned()), ("AUTOMODE_BASE_URL", server.url())]);
        server
    }

    pub(crate) fn url(&self) -> String {
        self.server.uri()
    }

    /// From now on the server answers only this.
    pub(crate) fn answer(&self, at: &str, response: ResponseTemplate) {
        self.runtime.block_on(self.server.reset());
        self.runtime.block_on(Mock::given(path(at)).respond_with(response).mount(&self.server));
    }

    pub(crate) fn requests(&self) -> Vec<Request> {
        self.runtime.block_on(self.server.received_requests()).unwrap()
    }

    pub(crate) fn bodies(&self) -> Vec<Value> {
        self.requests().iter().map(|request| request.body_json().unwrap()).collect()
    }
}

pub(crate) fn reply(text: &str) -> ResponseTemplate {
    let usage = json!({ "input_tokens": 1000, "output_tokens": 10 });
    ResponseTemplate::new(200).set_body_json(
        json!({ "content": [{ "type": "text", "text": text }], "stop_reason": "end_turn", "usage": usage }),
    )
}
