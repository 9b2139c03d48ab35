// Ends each component's script. While that loads, Streamlit can call it with older data after newer.
export default function (mount) {
  const [data, stamp] = mount.data;
  if (stamp < mount.parentElement.stamp) return;
  mount.parentElement.stamp = stamp;
  return mounted({ ...mount, data });
}
