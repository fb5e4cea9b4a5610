//! The agent card. A caller's stored flows are skills on the card that it gets with its token.

use super::tasks::Tasks;
use crate::door::catalogue::{OfferedFlow, offered_flows};
use crate::door::http::{Bearer, text_of};
use agent_spi::Object;
use axum::extract::{FromRequestParts, State};
use axum::http::{StatusCode, header, request::Parts};
use axum::response::{IntoResponse, Response};
use axum::{Json, Router, routing::get};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

#[derive(Clone)]
pub struct Cards {
    tasks: Tasks,
    has_model: bool,
    started_at: u64,
}

pub struct Dated {
    pub card: Value,
    changed_at: u64,
}

impl Cards {
    pub fn new(tasks: Tasks, has_model: bool) -> Self {
        Self { started_at: tasks.services.clock.now(), tasks, has_model }
    }

    pub fn routes(self) -> Router {
        Router::new().route("/.well-known/agent-card.json", get(serve)).with_state(self)
    }

    fn with(&self, flows: &[OfferedFlow]) -> Dated {
        let services = &self.tasks.services;
        let card = card(&services.http_url, self.has_model, services.notices.pushes_at_all(), flows);
        Dated { card, changed_at: flows.iter().map(|flow| flow.stored_at).fold(self.started_at, u64::max) }
    }

    pub async fn for_caller(&self, bearer: &Bearer) -> Dated {
        self.with(&offered_flows(&self.tasks.access(bearer)).await)
    }
}

async fn serve(State(cards): State<Cards>, mut request: Parts) -> Response {
    let bearer = match request.headers.contains_key(header::AUTHORIZATION) {
        true => Bearer::from_request_parts(&mut request, &()).await.ok(),
        false => None,
    };
    let (Dated { card, changed_at }, caching) = match &bearer {
        Some(bearer) => (cards.for_caller(bearer).await, "private, max-age=60"),
        None => (cards.with(&[]), "public, max-age=300"),
    };
    let tag = format!("\"{}\"", hex::encode(&Sha256::digest(card.to_string())[..16]));
    let is_own_tag = |known: &str| known.trim().trim_start_matches("W/") == tag;
    let is_known = text_of(&request.headers, header::IF_NONE_MATCH).is_some_and(|tags| tags.split(',').any(is_own_tag));
    let changed_at = jiff::Timestamp::from_millisecond(changed_at as i64).unwrap_or_default();
    let headers = [
        (header::CACHE_CONTROL, caching.to_owned()),
        (header::VARY, header::AUTHORIZATION.to_string()),
        (header::LAST_MODIFIED, changed_at.strftime("%a, %d %b %Y %H:%M:%S GMT").to_string()),
        (header::ETAG, tag),
    ];
    if is_known { (StatusCode::NOT_MODIFIED, headers).into_response() } else { (headers, Json(card)).into_response() }
}

fn flow_skill(flow: &OfferedFlow) -> Value {
    let inputs: Object = flow.inputs.iter().map(|input| (input.name.clone(), "…".into())).collect();
    let example = json!({"op": "run", "flow": flow.name, "inputs": inputs});
    skill(&flow.id, &flow.name, &flow.description, &example.to_string())
}

fn skill(id: &str, name: &str, description: &str, example: &str) -> Value {
    json!({"id": id, "name": name, "description": description, "tags": ["browser", "automation"], "examples": [example]})
}

fn card(http_url: &str, has_model: bool, pushes: bool, flows: &[OfferedFlow]) -> Value {
    let mut skills = vec![skill(
        "ops",
        "Drive a browser",
        "A data part, or JSON in a text part, is one request: an op, or a run of steps. It calls a person for a login.",
        r#"{"op":"capabilities"}"#,
    )];
    if has_model {
        skills.push(skill(
            "task",
            "Reach a goal",
            "Plain text is a goal, which the node's model works toward.",
            "Find this month's invoices at https://portal.example/",
        ));
    }
    skills.extend(flows.iter().map(flow_skill));
    let interface = a2a::AgentInterface::new(format!("{http_url}/a2a"), a2a::TRANSPORT_PROTOCOL_JSONRPC);
    json!({
        "name": agent_spi::AGENT_ID,
        "description": env!("CARGO_PKG_DESCRIPTION"),
        "version": env!("CARGO_PKG_VERSION"),
        "supportedInterfaces": [interface],
        "capabilities": {"streaming": true, "pushNotifications": pushes, "extendedAgentCard": true},
        "securitySchemes": {"bearer": {"httpAuthSecurityScheme": {"scheme": "Bearer"}}},
        "securityRequirements": [{"schemes": {"bearer": {"list": []}}}],
        "defaultInputModes": ["application/json", "text/plain", "application/octet-stream"],
        "defaultOutputModes": ["application/json", "text/plain"],
        "skills": skills,
    })
}
