//! Carries one WebSocket client's messages to the extension and back, unread and in order.

use std::sync::Arc;
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use tokio::io::Join;
use tokio_tungstenite::tungstenite::handshake::server::{ErrorResponse, Request, Response};
use tokio_tungstenite::tungstenite::http::StatusCode;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error as SocketError, Message};
use tokio_tungstenite::{WebSocketStream, accept_hdr_async_with_config};

use crate::client::Replies;
use crate::context::Context;
use crate::contract::op;
use crate::error::{Code, Error, Result};
use crate::framing::MAX_FRAME;
use crate::protocol::Scope;
use crate::transport::{Reader, Writer};

const HANDSHAKE_WAIT: Duration = Duration::from_secs(10);
/// What WebSocket allows for the reason in a closing frame.
const MAX_REASON_BYTES: usize = 123;

type Socket = WebSocketStream<Join<Reader, Writer>>;

pub async fn relay(cx: Context, id: String, reader: Reader, writer: Writer) {
    use tokio::io::AsyncBufReadExt;
    let mut reader = tokio::io::BufReader::new(reader);
    // `get cdp-url` only checks that someone listens.
    if !matches!(tokio::time::timeout(HANDSHAKE_WAIT, reader.fill_buf()).await, Ok(Ok([_, ..]))) {
        return;
    }
    let admitted = connect(cx, id).await;
    #[allow(clippy::result_large_err, reason = "tungstenite fixes the type")]
    let answer = |_: &Request, response: Response| match &admitted {
        Ok(_) => Ok(response),
        Err(error) => {
            let mut refusal = ErrorResponse::new(Some(error.to_string()));
            let is_refused = error.code.exit_status() == 4;
            *refusal.status_mut() = if is_refused { StatusCode::FORBIDDEN } else { StatusCode::SERVICE_UNAVAILABLE };
            Err(refusal)
        }
    };
    let config = WebSocketConfig::default().max_message_size(Some(MAX_FRAME)).max_frame_size(Some(MAX_FRAME));
    let stream = tokio::io::join(Box::new(reader) as Reader, writer);
    let handshake = tokio::time::timeout(HANDSHAKE_WAIT, accept_hdr_async_with_config(stream, answer, Some(config)));
    let (Ok(Ok(mut socket)), Ok(replies)) = (handshake.await, admitted) else { return };
    let farewell = carry(&mut socket, replies).await.err().map(|error| {
        let reason = error.to_string();
        let code = if error.code == Code::TooLarge { CloseCode::Size } else { CloseCode::Away };
        CloseFrame { code, reason: reason[..reason.floor_char_boundary(MAX_REASON_BYTES)].into() }
    });
    let _ = tokio::time::timeout(HANDSHAKE_WAIT, socket.close(farewell)).await;
}

// Each event is any number of JSON lines. The first says that the gate has let the client in.
op!(pub struct Connect { id: String } = "cdpConnect", Read -> (), emits String);

async fn connect(mut cx: Context, id: String) -> Result<Replies> {
    // A connection of its own, so that a client that stops reading holds up no other.
    cx.link = Arc::default();
    cx.scope = Scope { command: "cdp", ..cx.scope };
    let mut replies = cx.start(&Connect { id }).await?;
    replies.next().await?.error.map_or(Ok(replies), Err)
}

async fn carry(socket: &mut Socket, mut replies: Replies) -> Result<()> {
    loop {
        tokio::select! {
            received = socket.next() => match received {
                Some(Ok(Message::Text(text))) => replies.feed(&text)?,
                Some(Ok(Message::Binary(_))) => return Err(Error::usage("CDP messages are text.")),
                Some(Err(SocketError::Capacity(cause))) => return Err(Error::new(Code::TooLarge, format!("{cause}."))),
                Some(Ok(_)) => {}
                Some(Err(_)) | None => return Ok(()),
            },
            reply = replies.next() => {
                let reply = reply?;
                let Some(batch) = reply.event else {
                    return reply.error.map_or(Ok(()), Err);
                };
                for line in batch.as_str().unwrap_or_default().lines() {
                    socket.feed(Message::text(line)).await.map_err(Error::internal)?;
                }
                socket.flush().await.map_err(Error::internal)?;
            }
        }
    }
}
