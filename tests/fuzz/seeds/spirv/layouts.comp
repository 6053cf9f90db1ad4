#version 450
layout(local_size_x = 4, local_size_y = 2) in;
struct Body { vec3 place; mat2x3 frame; ivec2 links[2]; };
layout(binding = 0, row_major) buffer Bodies { Body bodies[]; };
layout(binding = 1) uniform Settings { mat3 turn; double scale; };
layout(binding = 2, rgba8) uniform image2D picture;
layout(push_constant) uniform Push { int count; };
const float weights[3] = {0.25, 0.5, 0.25};

void main() {
  ivec2 at = ivec2(gl_GlobalInvocationID.xy);
  Body body = bodies[at.x];
  body.place = normalize(inverse(turn) * body.place) * weights[count] + body.frame * vec2(scale);
  body.links[at.y].yx = ivec2(packHalf2x16(body.place.xz), findMSB(count));
  bodies[at.x] = body;
  imageStore(picture, at, mix(imageLoad(picture, imageSize(picture) - at), vec4(1), body.place.x));
}
