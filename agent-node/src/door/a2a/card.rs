//! The agent card.

use serde_json::{Value, json};

fn skill(id: &str, name: &str, description: &str, example: &str) -> Value {
    json!({"id": id, "name": name, "description": description, "tags": ["browser", "automation"], "examples": [example]})
}

pub fn card(http_url: &str, has_model: bool) -> Value {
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
    let interface = a2a::AgentInterface::new(format!("{http_url}/a2a"), a2a::TRANSPORT_PROTOCOL_JSONRPC);
    json!({
        "name": agent_spi::AGENT_ID,
        "description": env!("CARGO_PKG_DESCRIPTION"),
        "version": env!("CARGO_PKG_VERSION"),
        "supportedInterfaces": [interface],
        "capabilities": {"streaming": true, "pushNotifications": false},
        "securitySchemes": {"bearer": {"httpAuthSecurityScheme": {"scheme": "Bearer"}}},
        "securityRequirements": [{"schemes": {"bearer": {"list": []}}}],
        "defaultInputModes": ["application/json", "text/plain"],
        "defaultOutputModes": ["application/json", "text/plain"],
        "skills": skills,
    })
}
