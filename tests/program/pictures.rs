//! Pictures as people have them.

use image::{DynamicImage, ImageEncoder, ImageFormat, RgbImage};

use crate::common::*;
use crate::{calm, mean_difference, refusal};

/// Four flat quarters, so that any turn or flip shows.
fn quarters() -> RgbImage {
    let colors = [[220, 40, 40], [40, 200, 40], [40, 40, 220], [230, 230, 230]];
    RgbImage::from_fn(64, 32, |x, y| colors[(x / 32 + y / 16 * 2) as usize].into())
}

fn noise() -> RgbImage {
    let mut random = fastrand::Rng::with_seed(1);
    RgbImage::from_fn(64, 64, |_, _| [(); 3].map(|()| random.u8(..)).into())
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
    for name in ["a.png~", "#a.png#", "a.png.BAK", "a.png.part", "a.png.crdownload"] {
        folder.save(&format!("all/{name}"), &plain([2, 2], [2; 3]));
    }
    let whole = encoded(noise(), ImageFormat::Jpeg);
    folder.write("all/half.jpg", &whole[..whole.len() / 2]);
    for name in ["a.txt", "b.png", "common.glsl", "c/d.png"] {
        folder.write(&format!("all/{name}"), "words");
    }
    assert_eq!(calm(&folder, "all", ""), plain([2, 2], [9; 3]));
}

#[test]
fn ink_and_grey_profiles_give_the_colours_that_littlecms_gives() {
    let folder = Folder::new();
    folder.save("a.png", &quarters());
    let script = "from PIL import Image, ImageCms\n\
        for mode, name in [('CMYK', 'default_cmyk'), ('L', 'sgray')]:\n \
        profile, a = f'/usr/share/color/icc/ghostscript/{name}.icc', Image.open('a.png').convert(mode)\n \
        for end in ['jpg', 'tif']: a.save(f'{mode}.{end}', icc_profile=open(profile, 'rb').read(), **({'quality': 100} if end == 'jpg' else {}))\n \
        ImageCms.profileToProfile(a, profile, ImageCms.createProfile('sRGB'), outputMode='RGB').save(f'{mode}.png', icc_profile=None)\n \
        a.convert('RGB').save(f'{mode}-plain.png')";
    succeed(folder.command("python3", "-c").arg(script));
    for (mode, end) in [("CMYK", "jpg"), ("CMYK", "tif"), ("L", "jpg"), ("L", "tif")] {
        let expected = folder.picture(&format!("{mode}.png"));
        let error = mean_difference(&calm(&folder, &format!("{mode}.{end}"), ""), &expected);
        let unconverted = mean_difference(&folder.picture(&format!("{mode}-plain.png")), &expected);
        assert!(
            error < 5.0 && unconverted > 2.0 * error + 4.0,
            "{mode}.{end}: {error}, {unconverted}"
        );
    }
}

#[test]
fn pictures_that_only_ffmpeg_reads_load_whole() {
    let folder = Folder::new();
    folder.save("a.png", &quarters());
    let script = "from PIL import Image\na = Image.open('a.png')\na.quantize(4).save('palette.tif')\n\
                  a.save('a.tga')\na.save('a.ppm')\na.save('a.jp2')\nImage.new('LA', (4, 4), (200, 0)).save('clear.tif')";
    succeed(folder.command("python3", "-c").arg(script));
    folder.write("misnamed.jpg", folder.read("a.ppm"));
    folder.ffmpeg("-i a.png -c:v ljpeg -pix_fmt bgr24 -f image2 lossless.jpg");
    folder.ffmpeg("-i a.png -vf lutrgb=r=gammaval(2.2):g=gammaval(2.2):b=gammaval(2.2),format=gbrpf32le a.exr");
    for name in ["palette.tif", "a.tga", "a.ppm", "a.jp2", "misnamed.jpg", "lossless.jpg", "a.exr"]
    {
        let error = mean_difference(&calm(&folder, name, ""), &quarters());
        assert!(error < if name == "a.exr" { 6.0 } else { 1.5 }, "{name}: {error}");
    }
    assert_eq!(calm(&folder, "clear.tif", "--set background=#0000ff"), plain([4, 4], [0, 0, 255]));
    let script = "from PIL import Image\nImage.open('a.png').convert('YCbCr').save('y.tif', compression='jpeg')";
    succeed(folder.command("python3", "-c").arg(script));
    assert!(refusal(&mut folder.oilwave("render y.tif -o b.png"), 1).contains("convert it"));
    let message = refusal(folder.oilwave("render palette.tif -o b.png").env("PATH", ""), 1);
    assert!(message.contains("install ffmpeg") && message.contains("convert it"), "{message}");
}

/// Which of these load depends on the version of ffmpeg.
#[test]
fn an_avif_is_right_or_the_message_says_how_to_convert_it() {
    let folder = Folder::new();
    folder.save("a.png", &quarters());
    let script = "from PIL import Image\na = Image.open('a.png')\noptions = dict(quality=100, subsampling='4:4:4')\n\
                  a.save('plain.avif', **options)\n\
                  exif = Image.Exif()\nexif[274] = 6\na.transpose(Image.ROTATE_90).save('turned.avif', exif=exif, **options)\n\
                  a.paste((255, 0, 255), (0, 0, 32, 16))\nalpha = Image.new('L', a.size, 255)\nalpha.paste(0, (0, 0, 32, 16))\n\
                  a.putalpha(alpha)\na.save('clear.avif', **options)";
    succeed(folder.command("python3", "-c").arg(script));
    folder.write("tiled.avif", include_bytes!("tiled.avif"));
    for name in ["plain.avif", "turned.avif", "clear.avif", "tiled.avif"] {
        let arguments = format!("render {name} --set script=[] --set background=#dc2828 -o b.png");
        let output = folder.oilwave(&arguments).output().unwrap();
        if output.status.success() {
            let found = folder.picture("b.png");
            let scale = if name == "tiled.avif" { 4 } else { 1 };
            let expected = image::imageops::resize(
                &quarters(),
                64 * scale,
                32 * scale,
                image::imageops::Nearest,
            );
            assert!(
                found.dimensions() == expected.dimensions()
                    && mean_difference(&found, &expected) < 2.0,
                "{name}"
            );
        } else {
            let reads_avif = String::from_utf8(folder.ffmpeg("-muxers")).unwrap().contains("avif");
            assert!(name != "plain.avif" || !reads_avif);
            assert!(String::from_utf8_lossy(&output.stderr).contains("convert it"), "{name}");
        }
    }
}

#[test]
fn a_cut_picture_is_refused_and_a_harmless_flaw_is_not() {
    let folder = Folder::new();
    folder.save("a.png", &noise());
    let script = "from PIL import Image\na = Image.open('a.png')\na.save('progressive.jpg', progressive=True)\n\
                  a.quantize(99).save('palette.tif')\nfor end in 'jpg webp bmp gif tif ppm tga jp2'.split(): a.save('a.' + end)";
    succeed(folder.command("python3", "-c").arg(script));
    let (jpeg, whole) = (folder.read("a.jpg"), calm(&folder, "a.jpg", ""));
    let table = jpeg.windows(2).position(|mark| mark == b"\xff\xdb").unwrap();
    let flawed = [
        jpeg[..jpeg.len() - 2].to_vec(),
        [&jpeg[..], b"a motion photo's video"].concat(),
        [&jpeg[..table], &[0; 7], &jpeg[table..]].concat(),
    ];
    for (index, file) in flawed.iter().enumerate() {
        folder.write("flawed.jpg", file);
        assert!(calm(&folder, "flawed.jpg", "") == whole, "{index}");
    }
    folder.write("closed.jpg", [&jpeg[..jpeg.len() / 2], b"\xff\xd9"].concat());
    refusal(&mut folder.oilwave("render closed.jpg -o b.png"), 1);
    let names =
        "a.png a.jpg progressive.jpg a.webp a.bmp a.gif a.tif palette.tif a.ppm a.tga a.jp2";
    for name in names.split(' ') {
        let whole = folder.read(name);
        folder.write(name, &whole[..whole.len() * 2 / 3]);
        refusal(&mut folder.oilwave(&format!("render {name} -o b.png")), 1);
    }
}

#[test]
fn an_overlay_lies_above_the_water_and_is_not_bent() {
    let folder = Folder::new();
    folder.save("bed.png", &plain([120, 80], [0, 60, 120]));
    let logo = |x: u32, y: u32| [255, (x * 37 % 256) as u8, 0, if y < 40 { 255 } else { 0 }];
    image::RgbaImage::from_fn(120, 80, |x, y| logo(x, y).into())
        .save(folder.path("logo.png"))
        .unwrap();
    let config = "look = 'pond'\nscript = [{drop = [0.5, 0.5]}]\n[[scenes]]\nsource = 'bed.png'\n";
    let [bare, covered] = ["", "overlay = 'logo.png'"].map(|overlay| {
        folder.write("c.toml", format!("{config}{overlay}"));
        succeed(&mut folder.oilwave("render --config c.toml --duration 0.3 -o a.png"));
        folder.picture("a.png")
    });
    for (x, y, pixel) in covered.enumerate_pixels() {
        let expected = if y < 40 { &logo(x, y)[..3] } else { &bare[(x, y)].0[..] };
        assert_eq!(pixel.0, expected, "at {x}, {y}");
    }
}
