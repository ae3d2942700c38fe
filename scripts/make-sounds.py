#!/usr/bin/env python3
"""Makes the built-in sounds in art/sounds. It needs oggenc, from the package vorbis-tools.

Voices are harmonics shaped by formants, and struck things are a few decaying partials. Noise is
seeded, so every run gives the same files.
"""

import math
import random
import struct
import subprocess
from pathlib import Path

RATE = 22050
FOLDER = Path(__file__).resolve().parent.parent / "art" / "sounds"
TAU = 2 * math.pi

# Each partial's pitch as a multiple of the first, its strength, and how much sooner it dies.
MARIMBA = [(1, 1, 1), (4, 0.16, 3.5), (9.2, 0.02, 8)]
CHIME = [(1, 1, 1), (2, 0.18, 1.8), (3, 0.05, 3)]
WOOD = [(1, 1, 1), (1.58, 0.5, 1.4), (2.7, 0.3, 2), (4.1, 0.12, 3)]
TIN = [(1, 1, 1), (1.47, 0.8, 1.1), (2.09, 0.6, 1.3), (2.56, 0.5, 1.7), (3.9, 0.25, 2)]


def times(seconds):
    return [i / RATE for i in range(int(seconds * RATE))]


def curve(*points):
    """A smooth function of time through (time, value) pairs."""
    def at(time):
        for (start, first), (end, last) in zip(points, points[1:]):
            if time <= end:
                share = (1 - math.cos(math.pi * (time - start) / (end - start))) / 2
                return first + (last - first) * share
        return points[-1][1]
    return at


def note(semitones_above_middle_c):
    return 261.63 * 2 ** (semitones_above_middle_c / 12)


def mix(*parts):
    """Each part is when it starts, its strength and its samples."""
    total = [0.0] * max(int(start * RATE) + len(samples) for start, _, samples in parts)
    for start, strength, samples in parts:
        for i, sample in enumerate(samples, int(start * RATE)):
            total[i] += strength * sample
    return total


def strike(hertz, decay_s, partials):
    return [min(t / 0.003, 1) * sum(
        strength * math.sin(TAU * hertz * multiple * t) * math.exp(-t * haste / decay_s)
        for multiple, strength, haste in partials) for t in times(6 * decay_s)]


def voice(seconds, pitch, loudness, formants):
    """A formant is its middle and its width in hertz, and its strength."""
    samples, phase = [], 0
    for t in times(seconds):
        hertz = pitch(t)
        phase += TAU * hertz / RATE
        samples.append(loudness(t) * sum(
            math.sin(k * phase) * strength * math.exp(-((k * hertz - middle) / width) ** 2)
            for k in range(1, int(4500 / hertz)) for middle, width, strength in formants))
    return samples


def noise(seconds, hertz, loudness):
    """Through a low-pass filter of two poles."""
    dice, share = random.Random(hertz), 1 - math.exp(-TAU * hertz / RATE)
    samples, first, second = [], 0, 0
    for t in times(seconds):
        first += share * (dice.uniform(-1, 1) - first)
        second += share * (first - second)
        samples.append(second * loudness(t))
    return samples


def echo(samples, delay_s):
    return mix((0, 1, samples), (delay_s, 0.16, samples), (2.3 * delay_s, 0.06, samples))


def bark():
    def woof(hertz):
        loudness = curve((0, 0), (0.018, 1), (0.06, 0.7), (0.16, 0))
        pitch = curve((0, 0.7 * hertz), (0.035, hertz), (0.16, 0.55 * hertz))
        throat = voice(0.16, lambda t: pitch(t) * (1 + 0.05 * math.sin(TAU * 70 * t)), loudness,
                       [(480, 300, 1), (1050, 350, 0.5), (2200, 500, 0.08)])
        return mix((0, 1, throat), (0, 1.6, noise(0.16, 1100, loudness)))
    return echo(mix((0, 1, woof(400)), (0.19, 0.85, woof(370))), 0.07)


def bleat():
    pitch = curve((0, 250), (0.08, 315), (0.45, 300), (0.7, 265))
    loudness = curve((0, 0), (0.07, 1), (0.45, 0.8), (0.7, 0))
    return voice(0.7, lambda t: pitch(t) * (1 + 0.035 * math.sin(TAU * 10 * t)),
                 lambda t: loudness(t) * (0.68 + 0.32 * math.sin(TAU * 10 * t)),
                 [(300, 200, 0.6), (720, 280, 1), (1750, 380, 0.45), (2700, 450, 0.1)])


def howl():
    pitch = curve((0, 290), (0.4, 470), (1.2, 495), (1.9, 410), (2.2, 340))
    return echo(voice(2.2, lambda t: pitch(t) * (1 + 0.008 * math.sin(TAU * 5 * t)),
                      curve((0, 0), (0.4, 0.9), (1.2, 1), (2.2, 0)),
                      [(430, 300, 1), (950, 400, 0.17), (1500, 400, 0.03)]), 0.21)


def horn():
    def toot(seconds):
        loudness = curve((0, 0), (0.02, 1), (seconds - 0.04, 0.9), (seconds, 0))
        return mix(*[(0, 1, voice(seconds, curve((0, hertz)), loudness,
                                  [(450, 400, 1), (1200, 700, 0.35)]))
                     for hertz in (note(5), note(9))])
    return mix((0, 1, toot(0.13)), (0.19, 1, toot(0.27)))


def crash():
    return mix((0, 1, strike(95, 0.07, WOOD)), (0.005, 0.25, strike(340, 0.09, TIN)),
               (0, 2.2, noise(0.5, 1300, lambda t: min(t / 0.004, 1) * math.exp(-t / 0.07))),
               (0.16, 0.08, strike(610, 0.06, TIN)))


def tune(partials, step_s, decay_s, *notes):
    """The last note rings on."""
    return mix(*[(i * step_s, 1, strike(note(pitch), decay_s * (1 + (i == len(notes) - 1)),
                                        partials)) for i, pitch in enumerate(notes)])


# Each with its peak, in decibels below full scale. Those that come often are the quietest.
SOUNDS = {
    "bark": (bark, 5),
    "bleat": (bleat, 12),
    "pen": (lambda: tune(MARIMBA, 0.07, 0.05, 12, 19), 10),
    "hurdle": (lambda: mix((0, 1, strike(230, 0.03, WOOD)),
                           (0.09, 0.7, strike(290, 0.03, WOOD))), 7),
    "crash": (crash, 5),
    "horn": (horn, 10),
    "coin": (lambda: tune(CHIME, 0.07, 0.05, 23, 28), 12),
    "win": (lambda: echo(tune(MARIMBA, 0.12, 0.13, 7, 12, 16, 19, 24), 0.18), 7),
    "lose": (lambda: echo(tune(MARIMBA, 0.24, 0.14, 7, 3, 2, 0), 0.18), 8),
    "howl": (howl, 11),
    "click": (lambda: strike(880, 0.009, WOOD), 14),
}


def save(name, samples, below_full_db):
    scale = 32767 * 10 ** (-below_full_db / 20) / max(map(abs, samples))
    fade = 0.01 * RATE
    data = b"".join(struct.pack("<h", round(sample * scale * min((len(samples) - i) / fade, 1)))
                    for i, sample in enumerate(samples))
    subprocess.run(["oggenc", "--quiet", "--raw", "--raw-chan=1", f"--raw-rate={RATE}",
                    "--quality=3", "--serial=1", f"--output={FOLDER / name}.ogg", "-"],
                   input=data, check=True)


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name, (make, below_full_db) in SOUNDS.items():
        save(name, make(), below_full_db)
