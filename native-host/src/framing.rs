//! Length-prefixed frames, as Chrome's native messaging and our socket both use them.

use std::io;

use byteorder::{ByteOrder, LittleEndian};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};

/// Chrome sends a host nothing longer, so no frame of ours is longer either.
pub const MAX_FRAME: usize = 64 << 20;

/// Chrome closes the port on a message over 1 MiB. Quoting JSON text at most doubles it.
const CHUNK: usize = 500_000;

#[derive(Debug, thiserror::Error)]
pub enum FrameError {
    #[error("a message of {0} bytes is over the limit of {MAX_FRAME}")]
    TooLarge(usize),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// The next frame, or `None` where the stream ends between two frames.
pub async fn read_frame(reader: &mut (impl AsyncRead + Unpin)) -> Result<Option<Vec<u8>>, FrameError> {
    let mut header = [0; 4];
    let got = reader.read(&mut header).await?;
    if got == 0 {
        return Ok(None);
    }
    reader.read_exact(&mut header[got..]).await?;
    let length = LittleEndian::read_u32(&header) as usize;
    if length > MAX_FRAME {
        return Err(FrameError::TooLarge(length));
    }
    // Memory follows the bytes that arrive, not the length that a peer claims.
    let mut body = Vec::with_capacity(length.min(1 << 20));
    if reader.take(length as u64).read_to_end(&mut body).await? < length {
        return Err(io::Error::from(io::ErrorKind::UnexpectedEof).into());
    }
    Ok(Some(body))
}

pub async fn write_frame(writer: &mut (impl AsyncWrite + Unpin), body: &[u8]) -> Result<(), FrameError> {
    if body.len() > MAX_FRAME {
        return Err(FrameError::TooLarge(body.len()));
    }
    let mut frame = Vec::with_capacity(4 + body.len());
    frame.resize(4, 0);
    LittleEndian::write_u32(&mut frame, body.len() as u32);
    frame.extend_from_slice(body);
    writer.write_all(&frame).await?;
    Ok(writer.flush().await?)
}

/// The messages that carry this JSON text to the extension, which joins chunks again.
pub fn chunks(json: &str) -> impl Iterator<Item = String> {
    let mut rest = json;
    std::iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let piece;
        (piece, rest) = rest.split_at(rest.floor_char_boundary(CHUNK));
        Some(if piece.len() == json.len() {
            piece.to_owned()
        } else {
            serde_json::json!({ "chunk": piece, "last": rest.is_empty() }).to_string()
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn frames_survive_any_split_of_the_stream() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..100 {
            let bodies: Vec<Vec<u8>> =
                (0..5).map(|_| (0..random.usize(..200)).map(|_| random.u8(..)).collect()).collect();
            let (mut near, mut far) = tokio::io::duplex(random.usize(1..20));
            let sent = bodies.clone();
            tokio::spawn(async move {
                for body in sent {
                    write_frame(&mut near, &body).await.unwrap();
                }
            });
            for body in bodies {
                assert_eq!(read_frame(&mut far).await.unwrap(), Some(body));
            }
            assert_eq!(read_frame(&mut far).await.unwrap(), None);
        }
    }

    #[tokio::test]
    async fn noise_gives_only_frames_that_it_really_holds() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..20_000 {
            let byte = |random: &mut fastrand::Rng| {
                if random.u8(..4) > 0 { 0 } else { random.u8(..9) }
            };
            let noise: Vec<u8> = (0..random.usize(..24)).map(|_| byte(&mut random)).collect();
            let (mut stream, mut rewritten) = (noise.as_slice(), Vec::new());
            let ended_cleanly = loop {
                match read_frame(&mut stream).await {
                    Ok(Some(body)) => write_frame(&mut rewritten, &body).await.unwrap(),
                    end => break end.is_ok(),
                }
            };
            assert!(noise.starts_with(&rewritten));
            assert_eq!(ended_cleanly, noise == rewritten);
        }
    }

    #[test]
    fn chunks_fit_chromes_limit_and_join_again() {
        for unit in ["\"", "林", "a😀\\"] {
            let json = serde_json::to_string(&unit.repeat(400_000)).unwrap();
            let mut joined = String::new();
            for message in chunks(&json) {
                assert!(message.len() <= 1 << 20);
                let message: serde_json::Value = serde_json::from_str(&message).unwrap();
                joined += message["chunk"].as_str().unwrap();
                assert_eq!(message["last"], joined.len() == json.len());
            }
            assert_eq!(joined, json);
        }
    }
}
