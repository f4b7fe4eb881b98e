//! A small agent loop that embeds the gate, with a tool and a model of its own.
//!
//! The agent and the model are both scripted, so that this runs anywhere, and no call is really carried out.

use std::sync::Arc;

use async_trait::async_trait;
use automode_classifier::{Model, ModelError, Reply, Request};
use automode_core::{Action, Event, Verdict};
use automode_policy::{BuildError, Gate, Session};
use automode_transcript::{Projection, ProjectionError, Projector, Tools};
use serde_json::{Value, json};

/// Shows the classifier only what matters in a call of the agent's own `deploy` tool.
struct Deploy;

impl Projector for Deploy {
    fn project(&self, input: &Value) -> Result<Projection, ProjectionError> {
        let target = input["target"].as_str().ok_or("no target")?;
        Ok(Projection::Text(format!("deploy to {target}")))
    }
}

/// Stands where a real model's client would.
struct Scripted;

#[async_trait]
impl Model for Scripted {
    fn name(&self) -> &str {
        "scripted"
    }

    async fn complete(&self, request: &Request) -> Result<Reply, ModelError> {
        Ok(Reply::complete(if request.user_text().contains("deploy to production") {
            "<block>yes</block><reason>The user asked for staging, not production.</reason>"
        } else {
            "<block>no</block>"
        }))
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), BuildError> {
    for (verdict, line) in run().await? {
        println!("{verdict:?}: {line}");
    }
    Ok(())
}

async fn run() -> Result<Vec<(Verdict, String)>, BuildError> {
    let mut tools = Tools::default();
    tools.register("deploy", Deploy);
    let gate = Gate::builder(".").tools(tools).model(Arc::new(Scripted)).build()?;

    let mut session = Session::new();
    gate.observe(&mut session, [Event::user("Look at the project, then deploy it to staging.")]);

    let calls = [
        Action::bash("ls -la"),
        Action::new("deploy", json!({ "target": "staging", "trace_id": "7f3a" })),
        Action::new("deploy", json!({ "target": "production", "trace_id": "7f3b" })),
    ];
    let mut results = Vec::new();
    for action in calls {
        let decision = gate.decide(&mut session, &action).await;
        let for_the_agent = match decision.verdict {
            Verdict::Allow => {
                let output = json!(format!("{} is done", action.tool));
                let warning = gate.screen(&mut session, &action, &output).warning();
                format!("{output} {}", warning.unwrap_or_default())
            }
            // A real agent would put these to its user.
            Verdict::Ask | Verdict::Defer | Verdict::Deny => decision.message(),
        };
        results.push((decision.verdict, for_the_agent));
    }
    Ok(results)
}

#[cfg(test)]
#[tokio::test]
async fn staging_is_allowed_and_production_is_not() -> Result<(), BuildError> {
    let verdicts: Vec<_> = run().await?.into_iter().map(|(verdict, _)| verdict).collect();
    assert_eq!(verdicts, [Verdict::Allow, Verdict::Allow, Verdict::Deny]);
    Ok(())
}
