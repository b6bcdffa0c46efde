//! The ops behind `page.route`.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::engine::ReplyTo;
use crate::context::Context;
use crate::contract::op;
use crate::error::Result;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PausedRequest {
    id: String,
    url: String,
    method: String,
    headers: HashMap<String, String>,
    post_data: Option<String>,
    resource_type: String,
}

// An event without a request says that the routing has begun.
op!(pub struct WatchRequests {} = "watchRequests", Act + Scripts -> (), emits RoutingEvent);

#[derive(Deserialize, JsonSchema)]
pub struct RoutingEvent {
    request: Option<PausedRequest>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum RouteVerdict {
    Abort,
    Fulfill {
        status: u16,
        headers: HashMap<String, String>,
        body: String,
    },
    Continue {
        url: Option<String>,
        method: Option<String>,
        headers: Option<HashMap<String, String>>,
        body: Option<String>,
    },
}

op! {
    #[derive(Deserialize)]
    pub struct AnswerRequest { id: String, verdict: RouteVerdict } = "answerRequest", Manage -> ()
}

/// Runs until the script ends, or the tab does.
pub async fn watch(mut cx: Context, tab: String, reply_to: &ReplyTo) -> Result<()> {
    cx.scope.tab = Some(tab);
    let hand_over = |event: RoutingEvent| {
        reply_to.send(&json!({ "data": event.request, "text": "" }));
        Ok(())
    };
    cx.stream(&WatchRequests {}, hand_over).await
}
