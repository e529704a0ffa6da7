//! Controllers, trackers and clicks.

use rosc::OscBundle;

use super::*;
use crate::app::action::Command;
use crate::app::window::remote::Remote;

#[test]
fn a_controller_that_repeats_itself_changes_nothing() {
    let fixture = Fixture::new();
    fixture.write("broken.png", "no picture");
    let mut session = fixture.open(&["a.png", "b.png", "broken.png", "logo.png"]);
    let ask = |session: &mut Session, command| {
        let action = Remote::default().action(&command, &session.view());
        action.map(|action| session.apply(action)).is_some()
    };
    let choose = |what: &str, name: &str| Command::Choose(what.to_owned(), name.to_owned(), None);
    for (index, shown) in [(1, "b.png"), (2, "logo.png"), (0, "a.png")] {
        assert!(ask(&mut session, choose("scene", &(index + 1).to_string())));
        poll_until(&mut session, |session| {
            assert!(!ask(session, choose("scene", &(index + 1).to_string())));
            !session.view().playlist.is_loading()
        });
        assert_eq!(session.view().playlist.current().source.name(), shown);
    }
    let look = || choose("look", "oil");
    assert_eq!([ask(&mut session, look()), ask(&mut session, look())], [true, false]);
}

#[test]
fn a_bundle_runs_when_it_arrives_and_a_pattern_matches_nothing() {
    let (fixture, socket, port) =
        (Fixture::new(), UdpSocket::bind("127.0.0.1:0").unwrap(), free_port());
    fixture.write("config.toml", &format!("osc.listen = {port}"));
    let mut session = fixture.open(&["a.png"]);
    let message = |addr: &str, name: &str| {
        OscPacket::Message(OscMessage { addr: addr.to_owned(), args: vec![name.into()] })
    };
    let content = vec![message("/oilwave/l*", "oil"), message("/oilwave/algorithm", "toy")];
    let bundle = OscPacket::Bundle(OscBundle { timetag: (u32::MAX, 0).into(), content });
    socket.send_to(&rosc::encoder::encode(&bundle).unwrap(), ("127.0.0.1", port)).unwrap();
    poll_until(&mut session, |session| session.config().algorithm == "toy");
    assert_eq!(session.config().look, "clear");
}

#[test]
fn the_water_is_calm_around_a_blob_that_stands_and_ripples_when_it_goes_on() {
    let (fixture, socket, port) =
        (Fixture::new(), UdpSocket::bind("127.0.0.1:0").unwrap(), free_port());
    fixture.write(
        "config.toml",
        &format!("algorithm='water'\nresolution.cells=90\ntuio={{listen={port}, timeout=0}}"),
    );
    let mut session = fixture.open(&["a.png"]);
    session.tick(SIZE, 0.0);
    let mut highest_after = |x: f32, seconds: f64| {
        send_blob(&socket, port, 1, [x, 0.5, 0.2]);
        poll_until(&mut session, |session| session.view().touches == [[x, 0.5]]);
        session.tick(SIZE, seconds);
        session
            .view()
            .water
            .effect
            .heights()
            .values
            .iter()
            .fold(0.0, |most: f32, it| most.max(it.abs()))
    };
    assert!(highest_after(0.5, 0.2) > 0.5);
    // It sways a little.
    let swaying =
        Vec::from_iter((0..16).map(|turn| highest_after(0.503 - 0.006 * (turn % 2) as f32, 0.5)));
    assert!(swaying[15] < 0.02, "{swaying:?}");
    assert!(highest_after(0.56, 0.2) > 0.3);
}

#[test]
fn a_click_between_two_frames_shows_in_one_frame_of_a_glsl_scene() {
    let fixture = Fixture::new();
    fixture.write(
        "a.glsl",
        "void mainImage(out vec4 c, vec2 p) { c = vec4(iMouse.w > 0.0, iMouse.z > 0.0, 0, 1); }",
    );
    fixture.write("config.toml", "speed = 0");
    let (mut session, gl) = (fixture.open(&["a.glsl"]), fixture.context.gl());
    let target = RenderTexture::new(&gl.enter(), SIZE, Format::RGBA8).unwrap();
    let frames = |session: &mut Session| {
        let frame = |_| {
            session.must_draw().then(|| session.frame(target.as_target(), 1.0 / 30.0).unwrap())?;
            Some(target.texture.to_vec::<[u8; 4]>(&gl.enter())[0])
        };
        Vec::from_iter((0..9).map_while(frame))
    };
    frames(&mut session);
    for _ in 0..3 {
        [TouchPhase::Started, TouchPhase::Ended]
            .into_iter()
            .for_each(|it| touch(&mut session, 1, it, [50.0; 2]));
        assert_eq!(frames(&mut session), [[255, 255, 0, 255], [0, 0, 0, 255]]);
    }
}
