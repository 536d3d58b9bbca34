import { createHash } from "node:crypto";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { createAgent } from "slotwise";
import { expect, test } from "vitest";

const hash = (seed: number, encoding: "hex" | "base64" = "hex") =>
  createHash("sha256").update(String(seed)).digest(encoding);
const uuid = (seed: number) =>
  hash(seed).replace(/(.{8})(.{4})(.{4})(.{4})(.{12}).*/, "$1-$2-$3-$4-$5");
const lines = (line: (seed: number) => string) =>
  Array.from({ length: 20 }, (_, seed) => line(seed)).join("\n");

test.each(
  Object.entries({
    English: "The parcel left our warehouse on Monday, and it should reach you before the weekend.",
    German:
      "Das Paket hat unser Lager am Montag verlassen und sollte vor dem Wochenende bei Ihnen sein.",
    Spanish:
      "El paquete salió de nuestro almacén el lunes y debería llegar antes del fin de semana.",
    Finnish: "Paketti lähti varastostamme maanantaina, ja sen pitäisi saapua ennen viikonloppua.",
    Polish: "Paczka opuściła nasz magazyn w poniedziałek i powinna dotrzeć przed weekendem.",
    Turkish:
      "Paket pazartesi günü depomuzdan çıktı ve hafta sonundan önce size ulaşması gerekiyor.",
    Vietnamese: "Gói hàng đã rời kho của chúng tôi vào thứ Hai và sẽ đến trước cuối tuần.",
    Swahili: "Kifurushi kiliondoka ghalani kwetu Jumatatu na kinapaswa kukufikia kabla ya wikendi.",
    Russian: "Посылка покинула наш склад в понедельник и должна прийти к вам до выходных.",
    Greek: "Το δέμα έφυγε από την αποθήκη μας τη Δευτέρα και θα φτάσει πριν από το Σαββατοκύριακο.",
    Hebrew: "החבילה יצאה מהמחסן שלנו ביום שני ואמורה להגיע אליך לפני סוף השבוע.",
    Arabic: "غادر الطرد مستودعنا يوم الاثنين ومن المفترض أن يصلك قبل نهاية الأسبوع.",
    Hindi: "पार्सल सोमवार को हमारे गोदाम से निकला था और सप्ताहांत से पहले आप तक पहुँच जाएगा।",
    Tamil: "பொட்டலம் திங்கட்கிழமை எங்கள் கிடங்கிலிருந்து புறப்பட்டது.",
    Thai: "พัสดุออกจากคลังสินค้าของเราเมื่อวันจันทร์ และน่าจะถึงคุณก่อนวันหยุดสุดสัปดาห์",
    Amharic: "እሽጉ ሰኞ ዕለት ከመጋዘናችን ወጥቷል፤ ከሳምንቱ መጨረሻ በፊት ይደርስዎታል።",
    Chinese: "包裹已于周一从我们的仓库发出，预计周末之前可以送到。",
    Japanese: "荷物は月曜日に倉庫から発送されました。週末までには届く予定です。",
    Korean: "소포는 월요일에 창고에서 출발했으며 주말 전에 도착할 예정입니다.",
    emoji: "🚚📦 👨‍👩‍👧 🇫🇮 🎉🎉",
    hashes: lines(hash),
    base64: lines((seed) => hash(seed, "base64")),
    numbers: lines((seed) => `${seed * 7919}, ${seed / 8}`),
    "JSON with ids": lines((seed) =>
      JSON.stringify({ id: uuid(seed), at: new Date(seed * 9e10), status: "shipped" }),
    ),
  }),
)("the estimate for %s is between 0.95 and 2 times o200k", (_name, text) => {
  const ratio = createAgent().input(text).explain().tokens / countTokens(text);
  expect(ratio).toBeGreaterThanOrEqual(0.95);
  expect(ratio).toBeLessThanOrEqual(2);
});
