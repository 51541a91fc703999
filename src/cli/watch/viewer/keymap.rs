//! What the keys and the mouse do while no dialog is open.

use crossterm::event::{KeyCode, MouseButton, MouseEvent, MouseEventKind};

use super::dialog::{Dialog, Question};
use crate::Seed;
use crate::session::{Button, Command, Direction, Position};

pub(super) enum Action {
    Apply(Command),
    Open(Dialog),
    Quit,
}

pub(super) fn action_for_key(key: KeyCode) -> Option<Action> {
    let dialog = match key {
        KeyCode::Char('p') => Dialog::Gallery { selected: 0 },
        KeyCode::Char('g') => Dialog::prompt(Question::Generation),
        KeyCode::Char('R') => Dialog::prompt(Question::Rule),
        KeyCode::Char('W') => Dialog::prompt(Question::World),
        KeyCode::Char('s') => Dialog::prompt(Question::FileName),
        KeyCode::Char('?') | KeyCode::F(1) => Dialog::KeyList { page: 0 },
        KeyCode::Char('q') => return Some(Action::Quit),
        _ => return command_for_key(key).map(Action::Apply),
    };
    Some(Action::Open(dialog))
}

fn command_for_key(key: KeyCode) -> Option<Command> {
    Some(match key {
        KeyCode::Char(' ') => Command::TogglePlay,
        KeyCode::Char('n' | '.') => Command::StepForward,
        KeyCode::Char('b' | ',') => Command::StepBack,
        KeyCode::Char('0') | KeyCode::Home => Command::GoTo(0.into()),
        KeyCode::Char('+' | '=') => Command::SpeedUp,
        KeyCode::Char('-' | '_') => Command::SlowDown,
        KeyCode::Char('x') => Command::ToggleExponential,

        KeyCode::Char('h') | KeyCode::Left => Command::Move(Direction::Left),
        KeyCode::Char('j') | KeyCode::Down => Command::Move(Direction::Down),
        KeyCode::Char('k') | KeyCode::Up => Command::Move(Direction::Up),
        KeyCode::Char('l') | KeyCode::Right => Command::Move(Direction::Right),
        KeyCode::Char('i') => Command::ZoomIn { about: None },
        KeyCode::Char('o') => Command::ZoomOut { about: None },
        KeyCode::Char('f') => Command::Fit,
        KeyCode::Char('F') => Command::ToggleFollow,
        KeyCode::Char('c') => Command::ToggleAgeColours,

        KeyCode::Char('H') => Command::Turn(Direction::Left),
        KeyCode::Char('J') => Command::Turn(Direction::Down),
        KeyCode::Char('K') => Command::Turn(Direction::Up),
        KeyCode::Char('L') => Command::Turn(Direction::Right),
        KeyCode::Char('v') => Command::ToggleSlice,
        KeyCode::Char('[') => Command::PreviousSlice,
        KeyCode::Char(']') => Command::NextSlice,

        KeyCode::Char('e') => Command::ToggleCursor,
        KeyCode::Esc => Command::Dismiss,
        KeyCode::Enter => Command::Draw,
        KeyCode::Char('r') => Command::RotateStamp,
        KeyCode::Char('m') => Command::MirrorStamp,
        KeyCode::Char('S') => Command::FillWithSoup(Seed::random()),
        KeyCode::Char('C') => Command::Clear,
        KeyCode::Char('u') => Command::Undo,
        _ => return None,
    })
}

pub(super) fn command_for_mouse(mouse: MouseEvent) -> Option<Command> {
    let position = Position {
        x: mouse.column.into(),
        y: mouse.row.into(),
    };
    let about = Some(position);
    Some(match mouse.kind {
        MouseEventKind::ScrollUp => Command::ZoomIn { about },
        MouseEventKind::ScrollDown => Command::ZoomOut { about },
        MouseEventKind::Down(button) => Command::PointerDown(role_of(button), position),
        MouseEventKind::Drag(button) => Command::PointerDrag(role_of(button), position),
        MouseEventKind::Moved => Command::PointerMove(position),
        _ => return None,
    })
}

fn role_of(button: MouseButton) -> Button {
    match button {
        MouseButton::Left => Button::Draw,
        MouseButton::Right => Button::Erase,
        MouseButton::Middle => Button::Pan,
    }
}

/// Whether the user surely meant the event for the viewer. A pointer may just be passing over it.
pub(super) fn is_deliberate(mouse: MouseEvent) -> bool {
    matches!(
        mouse.kind,
        MouseEventKind::Down(_) | MouseEventKind::ScrollUp | MouseEventKind::ScrollDown
    )
}
