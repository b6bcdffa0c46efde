//! A stream gives exactly the frames that it holds, and they pass through chunking unchanged.

use crate::framing::{chunks, read_frame, write_frame};

pub fn check(stream: &[u8]) {
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    runtime.block_on(async {
        let (mut unread, mut rewritten) = (stream, Vec::new());
        let ended_cleanly = loop {
            match read_frame(&mut unread).await {
                Ok(Some(body)) => {
                    write_frame(&mut rewritten, &body).await.unwrap();
                    let text = String::from_utf8_lossy(&body);
                    assert_eq!(chunks(&text).collect::<String>(), text);
                }
                end => break end.is_ok(),
            }
        };
        assert!(stream.starts_with(&rewritten));
        assert_eq!(ended_cleanly, stream == rewritten);
    });
}
