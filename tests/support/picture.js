import { execFileSync } from 'node:child_process';

/** Decodes a picture file. `at(x, y)` is a pixel's colour as six hex digits. */
export function readPicture(path) {
  const flags = [
    '-v',
    'error',
    '-i',
    path,
    '-frames:v',
    '1',
    '-pix_fmt',
    'rgb24',
    '-c:v',
    'ppm',
    '-f',
    'image2pipe',
    '-',
  ];
  const ppm = execFileSync('ffmpeg', flags, { maxBuffer: 1 << 28 });
  const [header, width, height] = ppm.toString('latin1', 0, 30).match(/^P6\s(\d+)\s(\d+)\s255\s/);
  const pixels = ppm.subarray(header.length);
  const at = (x, y) => pixels.subarray(3 * (y * width + x)).toString('hex', 0, 3);
  return { width: Number(width), height: Number(height), pixels, at };
}
