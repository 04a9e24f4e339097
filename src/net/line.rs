//! A two-way line for whole messages, on which neither end ever waits.

use std::sync::{Arc, OnceLock};

use game::Wakeup;
use tokio::sync::mpsc::error::{TryRecvError, TrySendError};
use tokio::sync::mpsc::{self, Receiver, Sender};

/// Messages that may wait to be sent. The longest turn and the largest replay fit together.
const BACKLOG: usize = 2048;
/// Messages that are read from the network before their owner has taken them.
const READ_AHEAD: usize = 4;

/// Why a line has closed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum LineFault {
    #[error("the connection was lost")]
    Lost,
    #[error("no host answers at {0}. Is it running, and is its UDP port open?")]
    NoAnswer(String),
    #[error("the host at {0} is not the one that made this invite. Ask for a new one")]
    Stranger(String),
    #[error("a message was over the limit of {0} MiB")]
    Oversized(usize),
}

pub struct MessageLine {
    pub(crate) sender: Sender<Vec<u8>>,
    pub(crate) receiver: Receiver<Vec<u8>>,
    pub(crate) fault: Arc<OnceLock<LineFault>>,
    /// Declared last, so that the other end finds the line closed when it wakes.
    pub(crate) far_end: NotifyOnDrop,
}

pub(crate) struct NotifyOnDrop(pub Wakeup);

impl Drop for NotifyOnDrop {
    fn drop(&mut self) {
        self.0.notify();
    }
}

impl MessageLine {
    /// The owner's end, which is woken when something comes, and the end that is passed on to the network.
    pub(crate) fn to_network(near: Wakeup) -> [MessageLine; 2] {
        MessageLine::with_room([near, Wakeup::default()], READ_AHEAD)
    }

    pub(crate) fn with_room([near, far]: [Wakeup; 2], incoming: usize) -> [MessageLine; 2] {
        let ((out, from_near), (back, from_far)) = (mpsc::channel(BACKLOG), mpsc::channel(incoming));
        let fault = Arc::new(OnceLock::new());
        [
            MessageLine { sender: out, receiver: from_far, fault: fault.clone(), far_end: NotifyOnDrop(far) },
            MessageLine { sender: back, receiver: from_near, fault, far_end: NotifyOnDrop(near) },
        ]
    }

    /// It fails if the other end has fallen too far behind. That it has gone shows only in [`MessageLine::receive`], after
    /// its last words.
    pub fn send(&self, message: Vec<u8>) -> Result<(), LineFault> {
        if let Err(TrySendError::Full(_)) = self.sender.try_send(message) {
            return Err(LineFault::Lost);
        }
        self.far_end.0.notify();
        Ok(())
    }

    pub fn receive(&mut self) -> Result<Option<Vec<u8>>, LineFault> {
        match self.receiver.try_recv() {
            Ok(message) => Ok(Some(message)),
            Err(TryRecvError::Empty) => Ok(None),
            Err(TryRecvError::Disconnected) => Err(self.fault.get().cloned().unwrap_or(LineFault::Lost)),
        }
    }
}
