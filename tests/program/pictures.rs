//! Pictures as people have them.

use image::{DynamicImage, ImageEncoder, ImageFormat, RgbImage};

use crate::common::*;
use crate::{calm, mean_difference};

/// Four flat quarters, so that any turn or flip shows.
fn quarters() -> RgbImage {
    let colors = [[220, 40, 40], [40, 200, 40], [40, 40, 220], [230, 230, 230]];
    RgbImage::from_fn(64, 32, |x, y| colors[(x / 32 + y / 16 * 2) as usize].into())
}

fn encoded(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    picture.into().write_to(&mut file, format).unwrap();
    file.into_inner()
}

#[test]
fn every_format_comes_back_bit_for_bit_whatever_it_is_called() {
    let folder = Folder::new();
    let formats = [
        (ImageFormat::Png, "a.JPG"),
        (ImageFormat::WebP, "水 面"),
        (ImageFormat::Bmp, "b.glsl"),
        (ImageFormat::Tiff, "c.TIF"),
        (ImageFormat::Gif, "d.mp4"),
    ];
    for (format, name) in formats {
        folder.write(name, encoded(quarters(), format));
        assert_eq!(calm(&folder, name, ""), quarters(), "{format:?}");
    }
    for picture in [
        plain([1, 1], [9, 99, 199]),
        RgbImage::from_fn(101, 77, |x, y| {
            [(x * 97 + y * y) as u8, (x * y) as u8, (y * 131) as u8].into()
        }),
    ] {
        folder.save("odd.png", &picture);
        assert_eq!(calm(&folder, "odd.png", ""), picture);
    }
}

#[test]
fn other_encoders_kinds_of_png_and_jpeg_load() {
    let folder = Folder::new();
    folder.save("a.png", &quarters());
    let script = "from PIL import Image\na = Image.open('a.png')\na.quantize(4).save('palette.png')\na.convert('L').save('grey.png')\n\
                  a.save('progressive.jpg', progressive=True, quality=98, subsampling=0)\na.convert('CMYK').save('cmyk.jpg', quality=98)";
    succeed(folder.command("python3", "-c").arg(script));
    folder.ffmpeg("-i a.png -flags +ildct interlaced.png");
    folder
        .write("deep.png", encoded(DynamicImage::from(quarters()).into_rgb16(), ImageFormat::Png));
    for name in ["palette.png", "interlaced.png", "deep.png", "progressive.jpg", "cmyk.jpg"] {
        assert!(mean_difference(&calm(&folder, name, ""), &quarters()) < 1.5, "{name}");
    }
    assert_eq!(calm(&folder, "grey.png", "")[(63, 31)].0, [230; 3]);
}

#[test]
fn every_exif_orientation_comes_out_upright() {
    let folder = Folder::new();
    let upright = DynamicImage::from(quarters());
    let stored = [
        upright.clone(),
        upright.fliph(),
        upright.rotate180(),
        upright.flipv(),
        upright.rotate90().fliph(),
        upright.rotate270(),
        upright.rotate90().flipv(),
        upright.rotate90(),
    ];
    for (orientation, picture) in (1..).zip(stored) {
        let mut file = Vec::new();
        let mut encoder = image::codecs::jpeg::JpegEncoder::new_with_quality(&mut file, 98);
        encoder
            .set_exif_metadata(
                [
                    &b"MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"[..],
                    &[orientation, 0, 0, 0, 0, 0, 0],
                ]
                .concat(),
            )
            .unwrap();
        encoder
            .write_image(
                picture.as_bytes(),
                picture.width(),
                picture.height(),
                image::ExtendedColorType::Rgb8,
            )
            .unwrap();
        folder.write("photo.jpg", file);
        assert!(
            mean_difference(&calm(&folder, "photo.jpg", ""), &quarters()) < 1.5,
            "{orientation}"
        );
    }
}

#[test]
fn a_wide_gamut_photo_keeps_its_colours_and_an_srgb_one_its_bytes() {
    let folder = Folder::new();
    // Pure sRGB red is (234, 51, 35) in Display P3.
    for (profile, expected, levels) in [
        (moxcms::ColorProfile::new_display_p3(), [255, 0, 0], 4),
        (moxcms::ColorProfile::new_srgb(), [234, 51, 35], 0),
    ] {
        let mut file = Vec::new();
        let mut encoder = image::codecs::png::PngEncoder::new(&mut file);
        encoder.set_icc_profile(profile.encode().unwrap()).unwrap();
        encoder.write_image(&[234, 51, 35], 1, 1, image::ExtendedColorType::Rgb8).unwrap();
        folder.write("photo.png", file);
        let found = calm(&folder, "photo.png", "")[(0, 0)].0;
        assert!(is_near(found, expected, levels), "{found:?}");
    }
}

#[test]
fn transparent_parts_show_the_background() {
    let folder = Folder::new();
    folder.write(
        "a.png",
        encoded(
            image::RgbaImage::from_fn(2, 1, |x, _| [255, 0, 0, x as u8 * 128].into()),
            ImageFormat::Png,
        ),
    );
    assert_eq!(*calm(&folder, "a.png", "--set background=#0000ff"), [0, 0, 255, 128, 0, 127]);
}

#[test]
fn cover_crops_contain_leaves_bars_and_stretch_does_neither() {
    let folder = Folder::new();
    folder.save(
        "a.png",
        &RgbImage::from_fn(80, 40, |x, _| if x < 10 { [255, 0, 0] } else { [0, 255, 0] }.into()),
    );
    folder.ffmpeg("-i a.png -c:v png a.mov");
    for source in ["a.png", "a.mov"] {
        for (fit, corner, left) in [
            ("cover", [0, 255, 0], [0, 255, 0]),
            ("contain", [0; 3], [255, 0, 0]),
            ("stretch", [255, 0, 0], [255, 0, 0]),
        ] {
            succeed(&mut folder.oilwave(&format!("render --size 30x30 --set script=[] --set scenes=[{{source='{source}',fit='{fit}'}}] -o out.png")));
            let picture = folder.picture("out.png");
            assert!(
                is_near(picture[(0, 0)].0, corner, 3) && is_near(picture[(0, 15)].0, left, 3),
                "{source} {fit}"
            );
        }
    }
}

#[test]
fn a_large_photo_does_not_alias_and_a_panorama_is_scaled_to_fit() {
    let folder = Folder::new();
    folder.save(
        "stripes.png",
        &RgbImage::from_fn(40_000, 40, |x, _| [if x % 3 == 0 { 255 } else { 0 }; 3].into()),
    );
    let small = calm(&folder, "stripes.png", "--size 700x7");
    assert!(small.iter().all(|level| level.abs_diff(85) < 4));
    let (width, height) = calm(&folder, "stripes.png", "").dimensions();
    assert!((8192..=32767).contains(&width) && height.abs_diff(width / 1000) <= 1);
}

#[test]
fn a_folder_sorts_naturally_and_passes_over_what_is_no_scene() {
    let folder = Folder::new();
    for (name, level) in [("IMG10.png", 10), ("img9", 9), (".img1.png", 1)] {
        folder.save(&format!("all/{name}"), &plain([2, 2], [level; 3]));
    }
    for name in ["a.txt", "b.png", "common.glsl", "c/d.png"] {
        folder.write(&format!("all/{name}"), "words");
    }
    assert_eq!(calm(&folder, "all", ""), plain([2, 2], [9; 3]));
}
