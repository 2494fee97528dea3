// Draws what a gesture would do, in the scene's coordinates.

import { TAU } from "../common/numbers.js";
import { traceHull } from "../drawing/hulls.js";
import { traceArrow } from "../drawing/overlays.js";
import { traceObstacle } from "../drawing/scenery.js";

export class Pen {
  constructor(stage, context, color) {
    Object.assign(this, { stage, context, color, camera: stage.camera });
  }

  #stroke(trace) {
    const { context, color } = this;
    Object.assign(context, { strokeStyle: color, fillStyle: color, lineWidth: 2 });
    context.lineCap = context.lineJoin = "round";
    context.beginPath();
    trace(context, this.camera);
    context.stroke();
  }

  highlight(disk) {
    this.stage.highlight(this.context, disk, this.color);
  }

  /** With a `hull`, it is a body at that angle. */
  disk(center, radius, hull, angle) {
    this.#stroke((context, camera) => {
      const { scale } = camera;
      if (hull) traceHull(context, hull, ...camera.pixel(center), angle, scale, radius * scale);
      else context.arc(...camera.pixel(center), Math.max(radius * scale || 0, 2.5), 0, TAU);
      context.globalAlpha = 0.25;
      context.fill();
      context.globalAlpha = 1;
    });
  }

  line(...points) {
    this.#stroke((context, camera) => points.forEach((p) => context.lineTo(...camera.pixel(p))));
  }

  arc({ center, radius, start, stop }) {
    if (!center) return;
    this.#stroke((context, camera) =>
      context.arc(...camera.pixel(center), radius * camera.scale, -start, -stop, true),
    );
  }

  obstacle(obstacle) {
    if (obstacle) this.#stroke((context, camera) => traceObstacle(context, camera, obstacle));
  }

  arrow(from, to, label) {
    this.#stroke((context, camera) => {
      const [[x, y], [tipX, tipY]] = [camera.pixel(from), camera.pixel(to)];
      traceArrow(context, x, y, tipX - x, tipY - y);
      context.font = "600 12px system-ui, sans-serif";
      context.fillText(label, tipX + 12, tipY - 10);
    });
  }
}
